# The group that every foe is in. It alone looks for the hero: its members read `group.hero`, and
# `group.landing` for where and how soon he will next stand.
#
# When cunning, it posts sleeping foes ahead of the screen, along the routes of his earlier lives.
# After a spell of that it leaves the level as it was made for one life, in case he needs a foe
# where it was.
name: overseer
constants: {spell: 0}   # lives
perception:
  hero: {tag: hero, through_walls: true, capacity: 1, remember: 0}
  values:
    landing: {computation: landing, of: hero}
strategy:
  interval: 0.05
  capacity: 256
  facts: {spent: 0}
  machine:
    publish: stance
    transitions: {on: pip.cleared, to: watching}
    states:
      watching:
        enter: {set: {spent: 0}}
        transitions: {on: pip.died, when: $spell > 0, to: posting}
      posting:
        enter: {set: {spent: spent + 1}}
        transitions:
          - {on: pip.died, when: spent < $spell, to: posting}
          - {on: pip.died, to: watching}
        do:
          tree:
            selector:
              - deploy: &posts {at: landings, past: 3, trail: hero_trail, reach: $foe.posting, ahead: 60, spacing: 2.5, elbow_room: 2, headroom: 3}
              - deploy: {<<: *posts, at: floors, past: 0, ahead: 12}

difficulty:
  cunning:
    constants: {spell: 3}
