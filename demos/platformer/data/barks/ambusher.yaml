abstract: true
extends: foe.yaml
behavior:
  - name: voice
    situations:
      idle:
        lines: ["*ordinary bush noises*", "Nobody here but us leaves.", "Don't sneeze. Don't sneeze."]
      spotted: $remove
      spring:
        when: tactics.request == 'shiver'
        priority: 1
        cooldown: 3
        lines: ["Surprise!", "BOO!", "Not a bush!", "Three days I've waited!"]
      missed:
        when: tactics.request == 'creep' and glee < 0.3 and gap < 12
        cooldown: 8
        lines: ["You saw nothing.", "That was a practice.", "Come round again, would you?"]
