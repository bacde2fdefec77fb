# A warlord who learns when the raiders come, and has his guard home in time.
name: warlord
traits: {gold: 0, raiders: 0}       # the game sets these
strategy:
  interval: 1
  facts: {keep: [0, 0], camp: [30, 0]}
  totals: {power: power}
  together:
    - opponent:
        name: foe
        kinds:
          rider: {sighted: raiders, needs: stable, worth: 1}
          stable: {}
        attack: raiders
    - fuzzy_machine:
        states:
          wary: {degree: foe.rider.count / 4, publish: wariness}
    - effort:
        funds: gold
        goals:
          levy: {weight: 0.5, price: 40, do: {post: hire, to: game}}
          wall: {weight: wariness, price: 150, do: {post: fortify, to: game}}
    - assign:
        strength: power
        objectives:
          defend:
            weight: 2
            need: (raiders > 0 or foe.attack_in < 15) * max(3, raiders)
            target: keep
            order: march
          plunder: {need: 2, least: 2, most: 99, target: camp, order: march}
