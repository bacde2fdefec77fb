# The full pilot: a pure reflex stack. Evade over collect over hunt, and the gun beside them all.
name: layered
extends: ship.yaml

# Where is there room? The map `danger` is fed by rocks, saucers, their bolts and the planet.
location:
  interval: 0.1
  refuge: {map: danger, ask: least, range: 200, distance_cost: 0.03, neighbourhood: 120, loyalty: 0.02}

# A player sees the whole screen, but a prize behind the planet is not worth flying at.
perception:
  rocks: {tags: rock, through_walls: yes, capacity: 192, list: yes}
  shots: {tags: shot, through_walls: yes, capacity: 32, list: yes}
  saucers: {tags: saucer, through_walls: yes, list: yes}
  bolts: {tags: bolt, through_walls: yes, capacity: 24, list: yes}
  planet: {tags: planet, through_walls: yes, capacity: 1}
  prize: {tags: prize, range: 380, remember: 0.3, hysteresis: 0.2}
  values:
    forecast: {computation: forecast}   # what each shot will hit, and the fragments to come
    threat: {computation: threat}       # what in that forecast comes at the ship first

behavior:
  - name: jump
    priority: 80
    when: trapped and can_jump and threat.known and threat.impact < 0.1
    do: act
  - name: evade
    priority: 70
    when: threat.known and threat.impact < alarm
    do: dodge
    target: refuge
    hold: 0.1
  - name: flinch   # the evade that is left when no refuge is known
    priority: 69
    when: threat.known and threat.impact < alarm
    do: dodge
    hold: 0.1
  - {name: collect, priority: 40, do: pursue, target: prize, pace: 0.7}
  - {name: shoot, priority: 30, do: gunnery}
  - name: reposition   # below the gun, so it gets only the throttle while there is a mark
    priority: 25
    when: not threat.known and shielded < 1 and (mark.visible or not mark.known) and refuge.distance > 50
    do: go
    target: refuge
    pace: 0.25
  - {name: hunt, priority: 20, do: ambush}

# Every command is first flown ahead through the forecast.
motion:
  dodging: {forecast: forecast, shield: shielded, horizon: 1.3}
