# A guard's mind. Lengths are the level's pixels. Save an edit, and the running game takes it up.
name: guard
traits:
  speed: 135
  wariness: 2.5   # how quickly a sight or a sound raises his suspicion
  calm: 0.08      # how much of it he loses each second without one

perception:
  thief: {tags: thief, range: 230, angle: 75, remember: 4, take_reports: true}
  noise: {sense: hearing, tags: thief, threshold: 0.15, muffling: 0.4, remember: 0.6}
  bang: {sense: hearing, sounds: bang, threshold: 0.6, remember: 3}

suspicion: true   # the game's own layer, which writes suspicion, clue and clue_is_fresh

location:
  interval: 0.25
  positions:
    cover:   # the nearest place that the bang cannot see
      target: bang
      range: 260
      spacing: 20
      where: land.clearance > 18 and not target_in_sight
      score: -land.walk
      loyalty: 60
    nook:    # a place that is hidden from the clue, kept until he is there
      when: suspicion > 0.2
      from: clue
      range: 200
      spacing: 20
      where: land.clearance > 18 and not in_sight and from_self > 25
      score: min(from_self, 120) - land.walk / 2
      loyalty: 1000

behavior:   # highest first: a live entry suppresses those below it
  - {name: cover, do: go, target: cover}
  - {name: call, when: suspicion > 0.9 and thief.visible, do: act, amount: 420, cooldown: 1}
  - {name: chase, when: suspicion > 0.9 and thief.age < 1, do: pursue, target: thief}
  - {name: stare, when: thief.visible, do: face, target: thief, channels: [move, aim]}
  - {name: investigate, when: suspicion > 0.2 and clue_is_fresh, do: go, target: clue, pace: 0.7}
  - {name: search, do: go, target: nook, pace: 0.5}
  - {name: prowl, when: suspicion > 0.2, do: wander, pace: 0.4}
  - {name: shrug, when: suspicion > 0.1, do: stop}
  - {name: patrol, do: patrol, along: route, pace: 0.45, pause: 1, resume: true}

motion: {turn_rate: 240, avoid: crowd}
