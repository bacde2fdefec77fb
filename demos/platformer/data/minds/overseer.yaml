# The group that every foe is in. It alone looks for the hero: its members read `group.hero`, and
# `group.landing` for where and how soon he will next stand.
name: overseer
perception:
  hero: {tag: hero, through_walls: true, capacity: 1, remember: 0}
  values:
    landing: {computation: landing, of: hero}
