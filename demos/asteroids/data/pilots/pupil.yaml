# Adds a network that does all the dodging. `neural` and `evolved` each name theirs, and
# `--brain FILE.network` flies your own.
name: pupil
abstract: true
extends: unschooled.yaml

behavior:
  - name: dodge
    $before: collect
    priority: 40
    when: radar.course > 0   # the moments that lessons are taken from
    hold: 0.2
    do: neural
    from: radar
    throttle: thrust
    # Most turning is aiming, which averages out. The gun keeps the nose unless the network is sure.
    steer: {value: 2 * turn, when: abs(turn) > 0.5}
