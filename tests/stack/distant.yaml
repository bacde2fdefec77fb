# A citizen who thinks less while the camera is elsewhere.
name: distant
extends: citizen.yaml

detail:
  near: {margin: 5 * $unit}   # more than a second and a half's run
  far:
    layers:
      location: 4
      perception: {interval: 0.75, stand_in: true}
      behavior: 0.25
      motion: {interval: 1, stand_in: true}
      animation: {interval: 4, stand_in: true}
