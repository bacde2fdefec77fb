abstract: true
extends: foe.yaml
behavior:
  - name: voice
    situations:
      idle:
        lines: ["*sniff sniff*", "Something smells of dandelion."]
      spotted:
        lines: ["I can jump too, you know.", "Run. It's better if you run.", "Found you!", "Anywhere you can go..."]
      thwarted:
        on: unreachable
        cooldown: 8
        lines: ["Come down here and say that.", "I can wait.", "That's cheating."]
