# Every kind of thing, and the technologies. Lengths are tiles, times are seconds, and docs/rts.md
# explains each key. What a unit chooses to do is in units/.
document: kinds

supply_limit: 120

kinds:
  worker:
    class: unit
    ore: 50
    seconds: 11
    made_by: base
    upkeep: 1
    health: 40
    sight: 7
    radius: 0.3
    speed: 2.9
    weapon: {damage: 4, range: 0.25, reload: 1, bonus: {sheep: 2, deer: 2}}
    load: 8
    gather_time: 4

  # Light beats ranged, ranged beats heavy, and heavy beats light.
  light:
    class: unit
    ore: 65
    timber: 10
    seconds: 15
    made_by: barracks
    upkeep: 1
    health: 80
    sight: 9
    radius: 0.35
    speed: 3.8
    weapon: {damage: 8, range: 0.3, reload: 0.8, bonus: {ranged: 1.5, siege: 3}}
  heavy:
    class: unit
    ore: 105
    timber: 35
    seconds: 24
    made_by: barracks
    upkeep: 2
    health: 180
    armour: 3
    sight: 8
    radius: 0.45
    speed: 2.8
    weapon: {damage: 16, range: 0.4, reload: 1.2, bonus: {light: 1.5}}
  ranged:
    class: unit
    ore: 45
    timber: 35
    seconds: 17
    made_by: barracks
    upkeep: 1
    health: 50
    sight: 9
    radius: 0.35
    speed: 2.8
    weapon: {damage: 7, range: 5, reload: 1.3, shot_speed: 14, bonus: {heavy: 3.3}}
  siege:
    class: unit
    ore: 150
    timber: 125
    seconds: 35
    made_by: workshop
    upkeep: 3
    health: 130
    armour: 1
    sight: 10
    radius: 0.5
    speed: 1.9
    weapon:
      damage: 25
      range: 9
      reload: 3.6
      shot_speed: 9
      splash: 1.3
      bonus: {base: 3.6, depot: 3.6, barracks: 3.6, workshop: 3.6, tower: 3.6, wall: 5}

  base:
    class: building
    ore: 300
    timber: 150
    seconds: 60
    made_by: worker
    health: 1500
    armour: 2
    sight: 10
    size: 4
    supply: 12
    stores: true
    shelters: 12
    vital: true
  depot:
    class: building
    ore: 50
    timber: 50
    seconds: 20
    made_by: worker
    health: 400
    armour: 1
    sight: 6
    size: 2
    supply: 10
    stores: true
    vital: true
  barracks:
    class: building
    ore: 150
    timber: 50
    seconds: 40
    made_by: worker
    health: 900
    armour: 2
    sight: 7
    size: 3
    vital: true
  workshop:
    class: building
    ore: 125
    timber: 125
    seconds: 45
    made_by: worker
    needs: barracks
    health: 750
    armour: 2
    sight: 7
    size: 3
    vital: true
  tower:
    class: building
    ore: 75
    timber: 75
    seconds: 30
    made_by: worker
    needs: barracks
    health: 450
    armour: 2
    sight: 10
    size: 2
    vital: true
    weapon: {damage: 15, range: 6.5, reload: 1, shot_speed: 16}
  wall:
    class: building
    timber: 10
    seconds: 5
    made_by: worker
    health: 300
    armour: 3
    sight: 2
    size: 1

  ore: {class: deposit, size: 2, gives: ore, amount: 1500, gatherers: 2}
  timber: {class: deposit, size: 2, gives: timber, amount: 1500, gatherers: 2}

  sheep: {class: beast, health: 20, sight: 5, radius: 0.3, speed: 2.2}
  deer: {class: beast, health: 30, sight: 8, radius: 0.35, speed: 4.2}

technologies:
  carts: {ore: 100, timber: 100, seconds: 40, made_by: workshop, improves: worker, load: 0.25}
  blades: {ore: 125, timber: 75, seconds: 45, made_by: workshop, improves: light heavy, damage: 0.2}
  fletching: {ore: 75, timber: 125, seconds: 45, made_by: workshop, improves: ranged tower, damage: 0.2}
  masonry:
    {ore: 75, timber: 125, seconds: 45, made_by: workshop, needs: tower,
     improves: base depot barracks workshop tower wall, health: 0.25, armour: 1}
  plating:
    {ore: 175, timber: 125, seconds: 60, made_by: workshop, needs: blades,
     improves: light heavy ranged, armour: 1}
  ballistics:
    {ore: 125, timber: 175, seconds: 60, made_by: workshop, needs: fletching,
     improves: ranged siege tower, range: 0.12}
  drill:
    {ore: 250, timber: 200, seconds: 75, made_by: workshop, needs: plating fletching,
     improves: light heavy ranged siege, health: 0.15, speed: 0.1}
