abstract: true
extends: foe.yaml
behavior:
  - name: voice
    situations:
      spotted:
        lines: ["Go on. Jump on me.", "Free hugs!", "Why does nobody sit next to me?", "I've a few points to make."]
      frightened: $remove
