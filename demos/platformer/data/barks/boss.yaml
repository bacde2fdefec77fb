# The boss's lines also teach the fight: each tell has its own, and he lets slip when he is open.
abstract: true
behavior:
  - name: voice
    do: bark
    crowd: boss
    pause: 0.5
    shared_pause: 0.5
    situations:
      greeting:
        when: phase != 'waiting'
        priority: 4
        cooldown: 100000
        lines: ["Who let a WEED into my garden?", "You've blown a long way to be mulch.", "Wipe your feet, seedling."]
      charge:
        when: tactics.request == 'roar'
        cooldown: 2
        lines: ["Stand RIGHT there.", "Coming through!", "Make way for your betters!"]
      charge_in_anger:
        when: tactics.request == 'roar' and anger > 0.6
        cooldown: 2
        lines: ["RAAAH!", "FLAT! I want you FLAT!", "No more manners!"]
      slam:
        when: tactics.request == 'crouch'
        cooldown: 3
        lines: ["Up...", "Ever been pressed in a book?", "Mind your head."]
      embers:
        when: tactics.request == 'ember'
        cooldown: 6
        lines: ["Bonfire night!", "Dry little thing, aren't you?", "Warm enough?"]
      dazed:
        when: tactics.request == 'dazed'
        priority: 1
        cooldown: 3
        lines: ["Ooh... nobody touch my head...", "Which of you is the real one?", "Just... resting my guard..."]
      parried:
        on: own.parried
        priority: 2
        cooldown: 3
        lines: ["Ha! Not while my guard is up.", "That tickles.", "Wait your turn."]
      stung:
        on: own.hurt
        priority: 3
        lines: ["OW!", "My crown!", "That is {6 - health} too many!", "Get OFF!"]
      last_legs:
        on: own.hurt
        when: health == 1
        priority: 3
        lines: ["Best of thirteen?", "I'm only letting you win."]
      gloating:
        on: pip.hurt
        priority: 2
        lines: ["Pruned.", "Know your plot."]
      triumph:
        on: pip.died
        priority: 4
        lines: ["Rake that up, somebody.", "Try again in spring."]
