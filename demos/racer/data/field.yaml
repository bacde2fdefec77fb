# The cars, the teams and their drivers. Save this file and the running game takes it up, all but a
# driver's `mind`, which waits for the next race. A trial gives everyone the reference car.
document: field

# Kilograms, kilowatts at the wheels, square metres of drag area, and metres. Grip and traction are
# the most acceleration, in m/s², that the tyres give and that the engine can put down. Below 0 the
# balance makes the front slide first. Appetite is how fast the car wears its tyres.
makes:
  Dormouse:   # light, frugal and short of power
    {mass: 860, power: 172, drag_area: 1.05, grip: 11.5, traction: 5.6, top_speed: 78,
     balance: -0.1, appetite: 0.8, length: 4.1, width: 1.75}
  Bullock:    # a big engine in a heavy saloon
    {mass: 1280, power: 300, drag_area: 1.35, grip: 11.1, traction: 5.8, top_speed: 82,
     balance: -0.15, appetite: 1.1, length: 4.6, width: 1.8}
  Limpet:     # all wings: quick in the bends, slow on the straights
    {mass: 940, power: 215, drag_area: 1.45, grip: 12.4, traction: 6.1, top_speed: 78,
     balance: 0, appetite: 1.0, length: 4.3, width: 1.8}
  Javelin:    # a long tail, and little drag
    {mass: 1060, power: 262, drag_area: 1.05, grip: 11.8, traction: 6.1, top_speed: 86,
     balance: -0.05, appetite: 0.95, length: 4.6, width: 1.8}
  Kestrel:    # good at everything
    {mass: 1000, power: 268, drag_area: 1.2, grip: 12.5, traction: 6.5, top_speed: 84,
     balance: -0.05, appetite: 1.0, length: 4.4, width: 1.8}
  Mistral:    # nimble, and a little loose at the rear
    {mass: 920, power: 258, drag_area: 1.15, grip: 12.8, traction: 6.7, top_speed: 84,
     balance: 0.05, appetite: 1.1, length: 4.2, width: 1.8}
  Basilisk:   # the fastest, while its tyres last
    {mass: 1040, power: 322, drag_area: 1.3, grip: 13.0, traction: 7.0, top_speed: 88,
     balance: 0.05, appetite: 1.25, length: 4.5, width: 1.8}

# A mind is a file in drivers/. The first driver's car is the player's, whose mind is --brain.
teams:
  - name: Marmalade Works
    colour: "#ff8c1a"
    make: Kestrel
    drivers:
      - {name: Ace, number: 7, mind: layered}
      - {name: Sidecar, number: 8, mind: steady}
  - name: Teapot Racing
    colour: "#35c4b5"
    make: Dormouse
    drivers:
      - {name: Biscuit, number: 21, mind: rookie}
      - {name: Old Mitten, number: 22, mind: veteran}
  - name: Anvil and Sons
    colour: "#aeb6c2"
    make: Bullock
    drivers:
      - {name: Doorstop, number: 31, mind: blocker}
      - {name: Clinker, number: 32, mind: steady}
  - name: Barnacle Bay
    colour: "#3d7bff"
    make: Limpet
    drivers:
      - {name: Puddles, number: 14, mind: steady}
      - {name: Winkle, number: 15, mind: rookie}
  - name: Paper Dart
    colour: "#ffe14d"
    make: Javelin
    drivers:
      - {name: Whistler, number: 11, mind: charger}
      - {name: Elbows, number: 12, mind: hothead}
  - name: Thistledown
    colour: "#a970ff"
    make: Mistral
    drivers:
      - {name: Pinwheel, number: 5, mind: charger}
      - {name: Metronome, number: 6, mind: veteran}
  - name: Red Herring
    colour: "#ee3b3b"
    make: Basilisk
    drivers:
      - {name: Firecracker, number: 1, mind: charger}
      - {name: Night Owl, number: 2, mind: veteran}
  - name: Flamingo Flyers
    colour: "#ff8fc7"
    make: Mistral
    drivers:
      - {name: Tiptoe, number: 3, mind: charger}
      - {name: Hotfoot, number: 4, mind: charger, make: Basilisk}
