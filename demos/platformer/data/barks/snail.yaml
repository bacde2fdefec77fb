abstract: true
extends: foe.yaml
behavior:
  - name: voice
    situations:
      idle:
        lines: ["This is me sprinting.", "Home is where the me is.", "Should be there by autumn.", "I could murder a lettuce."]
