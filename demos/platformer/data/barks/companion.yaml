# Wick's lines, and the moods that colour them.
abstract: true
perception:
  menace: {tag: foe, range: 6, capacity: 1, remember: 1, interval: 0.2}
tactics:
  moods:
    values:
      worry: {half_life: 12, causes: [{on: pip.hurt, add: 0.7}, {on: pip.powered, add: -0.5}]}
      delight: {half_life: 4, causes: [{on: pip.coin, add: 0.15}, {on: own.coin, add: 0.2}, {on: ally.defeated, add: 0.3}]}
behavior:
  - name: voice
    do: bark
    crowd: friends
    pause: 6
    situations:
      idle:
        chance: 0.15
        cooldown: 12
        line_cooldown: 120
        lines:
          - Is it lunch yet?
          - My lantern's mostly for show.
          - When you're a thistle, will you remember me?
          - I packed a crumb. We can share.
          - Smells like [rain|moss|Tuesday].
      warning:
        when: menace.visible
        chance: 0.3
        cooldown: 12
        line_cooldown: 45
        lines: ["Company, Pip.", "You go first. I'll hold the light.", "That one looks cross."]
      fretting:
        when: menace.visible and worry > 0.4
        cooldown: 10
        lines: ["Careful, careful, careful!", "I can't look. Tell me when.", "We could just go home?"]
      cheering:
        when: delight > 0.6 and worry < 0.4
        cooldown: 15
        lines: ["Look at you go!", "We're unstoppable! You are, anyway.", "I'm telling everyone about this."]
      fetched:
        on: own.coin
        chance: 0.4
        cooldown: 10
        lines: ["Shiny! For you.", "Got it!", "You missed one.", "I only nibbled it a bit."]
      hurt: {on: pip.hurt, priority: 2, lines: ["Pip! Your fluff!", "Ooh. Walk it off.", "That'll grow back."]}
      died: {on: pip.died, priority: 3, lines: ["Pip? ...Pip!", "Seeds come back. Seeds come back.", "Nearly had it!"]}
      powered: {on: pip.powered, priority: 1, lines: ["You're glowing! That's MY thing.", "Save me the stalk."]}
      checkpoint: {on: pip.checkpoint, priority: 1, lines: ["I'll remember this spot.", "Let's put down roots here."]}
      cleared: {on: pip.cleared, priority: 3, lines: ["We did it!", "Never doubted you. Much.", "Now is it lunch?"]}
