# What every driver has. A personality extends this file, and changes its constants and traits.
#
# The game keeps these facts up to date:
#   car                 what its car can do, such as car.limits.grip
#   grip, wear, on_wets of its tyres; `grip` is their share on the road as wet as it is
#   wetness, forecast   of the road now, and the rain in a minute
#   shelter             the share of the drag that a slipstream takes away
#   slip                of its tyres: above 1 they slide
#   place, laps_left, distance, along
#   blue_flag, in_pits, trial, racing, finished
#   pit                 .to_entry, .held in its box, .served, .idle at the controls
#   mate                the team's other car: .racing, .in_pits, and .gap, its lead in metres
#   human, hands        a human has the seat, and does this: .steer, .throttle and so on
name: driver
abstract: true
tags: car

constants:
  class: 0.6   # the skill of the field, which is all that a difficulty changes
  talent: 0    # a driver's own, beyond that
  late: {odds: nerves, excess: 0.25}   # the two mistakes in a corner
  wide: {odds: nerves, excess: 0.08}
  assist:
    # It is more careful the further the human is from the line, and the nearer the grass.
    effort: 0.85 - 0.03 * min(abs(driving.error), 7) - 0.15 * clamp(drift + 1, 0, 2)
    room: 0.9   # it steers when a rescue would leave fewer metres than this
    hold: 1
  turning_in: pit.near and pit.along < 100 and abs(pit.across) < 2.5
  in_the_race: [race, follow, pass, defend, yield]
  attack: traffic.chance > 0.6 - 0.4 * risk and not (traffic.ahead.mate and order.name == 'hold')
  cover: traffic.threat > 1 - 0.8 * aggression * defence and not traffic.alongside and not blue_flag and road.passing > 0.1 and road.to_braking > 1.2 * road.progress and road.to_braking < 8 * road.progress
  close_effort: effort - 0.03 * traffic.alongside   # it keeps some grip in hand
  let_by: traffic.behind.known and traffic.behind.seconds < 1 and (blue_flag or (order.name == 'let_by' and traffic.behind.mate))
  called_in: >-
    (order.name == 'slicks' or order.name == 'wets') and
    pit.to_entry < 60 + 4 * road.progress and pit.to_entry > 2 * road.progress
difficulty:
  easy: {constants: {class: 0.1}}
  hard: {constants: {class: 0.94}}

traits:
  skill: $class + $talent
  aggression: 0.5
  mistakes: 0.3
  defence: 1   # at 0 it never covers the inside

# The human outranks every entry. A reflex gets past only by inhibiting one of these.
sources:
  wheel: {signals: steer, priority: 1000}
  pedals: {signals: throttle, priority: 1000}
  levers: {signals: buttons, priority: 1000}

location:
  roads: {road: circuit}

perception:
  field: {tag: car, range: 450, capacity: 15, list: true, instant: true, remember: 0}
  values:
    traffic: {computation: traffic, cars: field, road: circuit, grip: grip, risk: risk, when: racing}
    # The share of its grip that it uses. Above 1 it overcooks a corner.
    effort: 1 - 0.4 * (1 - skill) - (not trial) * 0.04 * (1 - risk) + lapse
    # For the pit wall to compare: it goes with the speed in a bend.
    cornering: {expression: sqrt(car.limits.grip * grip * (0.6 + 0.4 * skill)), interval: 0.5}
    stint:
      computation: stint
      duty: 0.7
      wet_wear: $tyres.wet_wear
      interval: 0.5
      when: not trial and (pit.to_entry < 700 or not racing)
    lookout: {computation: lookout, when: state == 'pit' or state == 'recover' or state == 'off_track' or state == 'wrong_way'}
    drift: {computation: drift, when: hands.steering_assist or hands.braking_assist}
    alongside: traffic.alongside
    pressure: traffic.threat
    stake: max(traffic.chance, traffic.threat)
    # The odds of each kind of mistake in a corner.
    nerves: {expression: mistakes * (0.03 + 0.06 * pressure + 0.06 * wetness + 0.02 * risk), interval: 0.25}

tactics:
  interval: 0.05
  facts: {lapse: 0}
  together:
    - fuzzy:
        file: risk.fll
        inputs: {oil: road.to_patch}
    - machine:
        log: 8
        regions:
          driving:
            publish: state
            transitions:
              - {when: human, to: seat, urgent: true}
              - {from: $in_the_race, when: in_pits, to: pit, urgent: true}
              - {from: $in_the_race, when: road.wrong_way, for: 0.2, to: wrong_way, urgent: true}
              - {from: $in_the_race, when: road.margin < -1.2, for: 0.2, to: off_track, urgent: true}
              - {from: $in_the_race, when: finished, to: cool_down}
              - {from: $in_the_race, when: $called_in, to: pit}
            states:
              start:
                transitions:
                  - {when: "racing and ((trial and traffic.count == 0) or distance > 150 or road.to_braking < 60)", to: race}
                states:
                  grid:
                    do: wait_on_grid
                    transitions:
                      - when: racing
                        pick: {ready: 1, asleep: (not trial) * mistakes * 0.4}
                  ready:
                    do: wait_on_grid
                    transitions: {after: 0.15 + 0.25 * (1 - skill), spread: 0.1, to: away}
                  asleep:
                    do: wait_on_grid
                    transitions: {after: 0.6, spread: 0.4, to: away}
                  away: launch

              race:
                do: race
                transitions:
                  - {when: $let_by, to: yield}
                  - {when: $attack, to: pass}
                  - {when: $cover, to: defend}
                  - {when: traffic.ahead.known and traffic.ahead.seconds < 1, to: follow}
              follow:
                do: follow
                dwell: 0.5
                transitions:
                  - {when: $let_by, to: yield}
                  - {when: $attack, to: pass}
                  - {when: $cover, to: defend}
                  - {when: not traffic.ahead.known or traffic.ahead.seconds > 1.3, to: race}
              # Under each of these lies `race`, for the moment in which the move ends.
              pass:
                do: {together: [pass, race]}
                transitions:
                  - {on: finished.pass, to: follow}
                  - {when: order.name == 'hold' and traffic.ahead.mate and not alongside, to: follow}
              defend:
                do: {together: [defend, race]}
                transitions:
                  - {on: finished.defend, to: race}
                  - {when: $let_by, to: yield}
              yield:
                do: {together: [yield, race]}
                transitions:
                  - {on: finished.yield, to: follow}
                  - {when: traffic.behind.seconds > 2, for: 1, to: race}

              off_track:
                do: &rejoining {together: [{request: give_way, keep: true}, rejoin]}
                dwell: 0.5
                transitions:
                  - {when: in_pits, to: pit}
                  - {when: road.margin > 0.3, to: recover}
              wrong_way:
                do: *rejoining
                dwell: 0.5
                transitions:
                  - {when: abs(road.bearing) < 0.8, to: recover}
              recover:   # it keeps out of the way until it is up to speed
                do: rejoin
                dwell: 0.5
                transitions:
                  - {when: road.wrong_way, for: 0.2, to: wrong_way}
                  - {when: road.margin < -1.2, for: 0.5, to: off_track}
                  - when: >-   # it does not cross to the line on the brakes
                      road.progress > 0.6 * road.speed and (lookout.track > 2 or not lookout.known) and
                      (road.to_braking > 3 * road.progress or abs(road.across - road.line) < 2)
                    to: race
                  - {after: 8, to: race}

              pit:
                do: pit
                transitions:
                  - {on: ended, to: recover}

              cool_down:
                do: ease_off
                transitions: {when: in_pits, to: pit}

              seat:   # a human drives
                transitions:
                  - {when: not human and in_pits, to: pit}
                  - {when: not human and not racing, to: start}
                  - {when: not human, to: race}

          # One draw for each corner. The slip is in `effort`, so the tyres decide what comes of it.
          concentration:
            publish: mistake
            transitions: {from: [late, wide], when: alongside or human, to: clean}
            states:
              none:
                enter: {set: {lapse: 0}}
                transitions:
                  - when: road.to_braking > 0 and road.to_braking < 25 and not (trial or human or alongside) and state != 'pit'
                    pick:
                      clean: 1
                      late: $late.odds
                      wide: $wide.odds
              clean:
                enter: {set: {lapse: 0}}
                dwell: 1
                transitions: {when: road.to_braking > 30, to: none}
              late:   # by as much as carries a little too much speed to the apex
                enter: {set: {lapse: 1 - effort + $late.excess * road.apex_speed * road.apex_speed / (road.speed * road.speed)}}
                transitions: {after: 1.5, to: gather}
              wide:
                enter: {set: {lapse: 1 - effort + $wide.excess}}
                transitions:
                  - {when: road.to_braking > 30 or road.margin < 0.3, to: gather}
                  - {after: 5, to: gather}
              gather:   # it lifts, to collect the car
                enter: {set: {lapse: -0.2}}
                transitions: {after: 1.5, to: clean}

behavior:   # highest first
  # The assists. Each silences one of the human's controls, and the driver's own shows through.
  - name: braking_assist
    when: >-
      hands.braking_assist and not in_pits and driving.speed > 0 and
      road.progress > max(8, driving.speed - 0.3) and hands.advised_throttle < min(hands.throttle, 0.9)
    do: wait
    seconds: 1000
    hold: 0.05
    inhibits: pedals
  - name: steering_assist
    when: >-
      hands.steering_assist and driving.speed > 0 and drift != 0 and drift + $assist.room > 0 and
      not (in_pits or $turning_in or hands.reverse or road.wrong_way)
    do: wait
    seconds: 1000
    hold: $assist.hold
    inhibits: wheel
  - {name: shadow, when: human, do: lane, effort: $assist.effort, heedless: true}

  - name: avoid
    when: traffic.hazard and not in_pits and road.margin > -1.2 and abs(road.bearing) < 1 and state != 'pit'
    do: avoid
    road: circuit
    effort: min(effort, 0.9)

  - {name: wait_on_grid, requested: true, do: lane, course: kept, speed: 0}
  - {name: launch, requested: true, do: lane, course: kept, effort: effort}
  - {name: pit, requested: true, do: pit}
  - name: give_way
    requested: true
    when: lookout.known and lookout.track < 4.5 and abs(road.progress) < 12 and (road.margin < -0.5 or abs(road.progress) < 2)
    do: lane
    course: edge
    speed: 0
  - {name: rejoin, requested: true, do: lane, course: edge, effort: 0.8}
  - {name: ease_off, requested: true, do: lane, course: edge, effort: "min(effort, 0.88)", speed: "max(30, road.progress - 0.2)"}
  - {name: yield, requested: true, do: yield, road: circuit, effort: effort - 0.08}
  - {name: pass, requested: true, do: pass, road: circuit, effort: $close_effort, retry: 0}
  - {name: defend, requested: true, do: defend, road: circuit, effort: $close_effort, retry: 0}
  - {name: follow, requested: true, do: tail, road: circuit, effort: $close_effort}
  - {name: race, requested: true, do: race, road: circuit, effort: $close_effort}
  - {name: cruise, do: race, road: circuit, effort: 0.8}   # what is left without tactics

motion:
  model: car
  road: circuit

animation: {table: ../looks/car.yaml}
