name: climber
tags: car
location:
  roads: {road: hill}
perception:
  cars: {tag: car, range: 7200, capacity: 7, list: true, instant: true}   # 450 m, in pixels
  values:
    traffic: {computation: traffic, road: hill}
behavior:
  - {name: avoid, when: traffic.hazard, do: avoid, road: hill}
  - {name: pass, when: traffic.chance > 0.4, hold: 1, do: pass, road: hill}
  - {name: race, do: race, road: hill}
motion: {model: car, road: hill}
