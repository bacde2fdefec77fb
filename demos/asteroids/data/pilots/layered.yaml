# The full pilot: a pure reflex stack. Evade over collect over hunt, and the gun beside them all.
name: layered
extends: senses.yaml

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
