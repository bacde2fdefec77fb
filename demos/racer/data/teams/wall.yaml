# A team's pit wall: a group of its one or two drivers. Roles read each driver's facts, and say who
# needs a call; the tasks below make the calls.
name: wall

constants:
  gain: max(stint.slicks, stint.wets)   # seconds that a stop on this lap would save
  edge: 2 * cornering / max(group.totals.cornering, 0.01) - 1   # by how much it is quicker than the two's mean
  clearly: 0.008

strategy:
  interval: 0.25
  tenure: 0
  totals:
    cornering: cornering
    wets_better: (role == 'stopping') * (stint.wets - stint.slicks)
  roles:
    # There is one box, so one car at a time has this role, and keeps it until it has been served.
    stopping:
      optional: true
      when: >-
        not finished and not pit.served and
        ($gain > 0.5 and pit.to_entry < 500 and not in_pits and (role == 'stopping' or not mate.in_pits)
        or role == 'stopping' and (in_pits or state == 'pit'))
      score: $gain + 1000 * (role == 'stopping') - 0.05 * pit.to_entry
    giving_way:
      optional: true
      when: >-
        mate.racing and not in_pits and distance > 300 and $edge < -$clearly and
        mate.gap < 6 and mate.gap > -25 - 25 * (role == 'giving_way')
    holding:
      optional: true
      when: >-
        mate.racing and not in_pits and $edge < $clearly and
        mate.gap > 0 and mate.gap < 60 + 20 * (role == 'holding')
  together:
    - {order: let_by, to: giving_way, keep: true}
    - {order: hold, to: holding, keep: true}
    - machine:
        states:
          watch:
            transitions:
              - {when: totals.wets_better > 0, to: call_wets}
              - {when: totals.wets_better < 0, to: call_slicks}
          call_slicks:
            do: {order: slicks, to: stopping, keep: true, urgency: 1}
            transitions: {when: roles.stopping.count == 0, to: watch}
          call_wets:
            do: {order: wets, to: stopping, keep: true, urgency: 1}
            transitions: {when: roles.stopping.count == 0, to: watch}
