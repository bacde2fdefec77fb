# Runs the ship down, sidesteps a shot now and then, and can be shaken off behind the planet.
name: hunter
extends: saucer.yaml
traits: {skill: 0.55, reaction: 0.6}

perception:
  ship: {tags: ship, range: 520, capacity: 1, remember: 3}
  incoming: {tags: shot, instant: yes, range: 450, capacity: 8, rank: soonest, horizon: 1}
  bump: {sense: touch, instant: yes, capacity: 1, remember: 0.5}

behavior:
  - {name: retreat, do: flee, target: bump}
  - name: sidestep
    when: incoming.known and incoming.impact < 0.6
    do: evade
    target: incoming
    hold: 0.2
    cooldown: 1.2
  - name: shoot
    when: ship.visible and ship.distance < 380
    do: fire
    target: ship
    speed: $saucer.shot_speed
    muzzle: $hunter.radius
    reload: $hunter.reload
    turret: yes
  - {name: chase, when: ship.visible, do: pursue, target: ship, distance: 170}
  - {name: search, do: go, target: ship}
  - {name: prowl, do: wander, pace: 0.6}

motion: {model: walker, top_speed: $hunter.speed, acceleration: $hunter.acceleration}

difficulty:
  easy:
    traits: {skill: 0.3, reaction: 1}
    behavior:
      - {name: sidestep, cooldown: 4}
  hard:
    traits: {skill: 0.8, reaction: 0.3}
    behavior:
      - {name: sidestep, cooldown: 0.5}
