abstract: true
extends: foe.yaml
behavior:
  - name: voice
    situations:
      idle:
        lines: ["Up we go.", "Anything for lunch? No.", "It's damp down there."]
      spotted:
        when: gap < 7 and me.position.y < home.y - 0.5
        lines: ["Cousin! Come closer.", "You look nutritious.", "Peekaboo."]
      frightened: $remove
