# What every foe has: its own body, and how that lies to the hero whom its group sees.
abstract: true
tags: foe
perception:
  values:
    me: {computation: body}
    across: group.hero.position.x - me.position.x   # to the hero, rightward
    down: group.hero.position.y - me.position.y     # and downward
    gap: sqrt(across * across + down * down) + 1000 * (not group.hero.known)
    toward: 2 * (across > 0) - 1
    closing: -toward * group.hero.velocity.x        # his speed this way
tactics:
  moods:
    values:
      fear: {half_life: 6, causes: [{on: ally.stomped, add: 0.45}, {on: own.stomped, add: 1}, {on: pip.powered, add: 0.6}]}
      glee: {half_life: 6, causes: {on: pip.hurt, add: 1}}
motion: pad
