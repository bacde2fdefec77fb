abstract: true
extends: foe.yaml
behavior:
  - name: voice
    situations:
      spotted: $remove
      throwing:
        on: own.threw
        when: fear <= 0.5
        chance: 0.5
        shared_cooldown: 6
        lines: ["Catch!", "Nuts to you!", "Special delivery!", "That was my lunch.", "Heads!"]
      crowded:
        when: behavior.move == 'back_off' and gap < 4
        cooldown: 6
        lines: ["I'm more of a long-distance person.", "Personal space!", "Too close, too close!"]
