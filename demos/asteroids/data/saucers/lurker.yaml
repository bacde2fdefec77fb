# Keeps the planet between itself and the ship, and slips out to take one good shot.
name: lurker
extends: saucer.yaml
traits: {skill: 0.8, reaction: 0.4}

perception:
  ship: {tags: ship, through_walls: yes, capacity: 1}
  planet: {tags: planet, instant: yes, through_walls: yes, capacity: 1}
  values:
    cover: {computation: cover}       # behind the planet; `visible` once it is there
    vantage: {computation: vantage}   # the nearest place with a clear shot

behavior:
  - name: snipe
    when: cover.visible and ship.known
    timeout: 2
    hold: 4
    cooldown: 2.5
    steps:
      - {do: go, target: vantage, distance: 10}
      - do: fire
        target: ship
        shots: 1
        speed: $saucer.shot_speed
        muzzle: $lurker.radius
        reload: $lurker.reload
        turret: yes
  - {name: hide, do: pursue, target: cover, distance: 4}
  - name: shoot
    when: not planet.known and ship.distance < $saucer.shot_speed * $saucer.shot_life
    do: fire
    target: ship
    speed: $saucer.shot_speed
    muzzle: $lurker.radius
    reload: $lurker.reload
    turret: yes
  - {name: drift, do: wander, pace: 0.5}

motion: {model: walker, top_speed: $lurker.speed, acceleration: $lurker.acceleration}

difficulty:
  easy: {traits: {skill: 0.5, reaction: 0.8}}
  hard: {traits: {skill: 1, reaction: 0.2}}
