abstract: true
extends: foe.yaml
behavior:
  - name: voice
    situations:
      spotted:
        lines: ["Don't mind me.", "Going my way?", "You've a bald spot, you know.", "I'm your shadow now."]
      diving:
        when: tactics.request == 'rear'
        priority: 1
        chance: 0.6
        cooldown: 3
        lines: ["Tally-ho!", "Look up!", "Wheee!"]
