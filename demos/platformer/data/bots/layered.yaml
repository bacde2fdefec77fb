# The full bot: a power-up first, then the boss, then coins if there is time and a safe way to them,
# and otherwise onward.
name: layered
extends: player.yaml

# What do the things on the screen offer? With its rank, the companion never takes what it wants.
# Behind a human it wants nothing that the companion could fetch.
location:
  wants:
    power: {needs: {power: not human}, range: 12, reserves: true, rank: 1, shun: 0.5, distance_cost: 1}
    loot:
      needs: {coins: not human, prize: 1}
      least: 0.01
      range: 11
      distance_cost: 0.9
      loyalty: 10   # it finishes with one before it turns to the next
      reserves: true
      rank: 1
      shun: 30
      memory: 96

behavior:
  - {name: power_up, priority: 50, when: power.known and way.leisure > -4 * (health < 3), do: collect, want: power, behind: 10, doubt: 1, retry: 0.4}
  - name: coins
    priority: 30
    when: loot.known and way.leisure > 0 and not screen.barred
    do: collect
    want: loot
    doubt: 0.12
    avoid: foe_trail   # it leaves what lies where foes have just been
    retry: 0
