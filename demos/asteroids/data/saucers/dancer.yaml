# Flies a figure of eight and a zigzag by turns, whatever the ship does, and takes pot shots.
name: dancer
extends: saucer.yaml
traits: {skill: 0.3, reaction: 0.8}

perception:
  ship: {tags: ship, capacity: 1}

behavior:
  - name: shoot
    when: ship.visible and ship.distance < $saucer.shot_speed * $saucer.shot_life
    do: fire
    target: ship
    speed: $saucer.shot_speed
    muzzle: $dancer.radius
    reload: $dancer.reload
    turret: yes
  - name: dance
    steps:
      - do: patrol
        laps: 1
        distance: 40
        route: [[180, 110], [320, 130], [620, 300], [790, 310], [870, 210],
                [790, 110], [650, 130], [350, 300], [180, 310], [100, 210]]
      - do: patrol
        laps: 1
        route: [[120, 480], [220, 700], [320, 480], [420, 700], [520, 480]]

motion: {model: walker, top_speed: $dancer.speed, acceleration: $dancer.acceleration}

difficulty:
  easy: {traits: {skill: 0.1, reaction: 1.2}}
  hard: {traits: {skill: 0.6, reaction: 0.4}}
