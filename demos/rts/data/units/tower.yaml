# Every building that has a weapon.
name: tower
perception:
  interval: 0.2
  values:
    foe: {computation: best_target}
behavior:
  interval: 0.2
  entries:
    - {name: shoot, do: strike, target: foe, channels: act}
