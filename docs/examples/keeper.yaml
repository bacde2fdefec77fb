# The game sets `arrival`: the seconds until the ball reaches the goal, or -1.
name: keeper
traits: {arrival: -1}
animation:
  sheet: keeper.json
  clips:
    dive: {marks: {contact: 2}}
  channels:
    body:
      fade: 0.1
      rows:
        - {clip: dive, fit: arrival, finish: true}
        - sway
