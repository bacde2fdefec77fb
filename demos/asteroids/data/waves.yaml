# The arcade's waves, in order. The last one repeats. An edit shows from the next wave on.
#
# Rocks are huge, large, medium or small, and each splits into three of the next size. Their speeds
# lie between `slowest` and `fastest`. The saucers that are listed take turns to visit.
# A wave must split into 1 to 540 small rocks; a huge one makes 27.
document: waves
waves:
  - {huge: 1, large: 3, slowest: 25, fastest: 65, saucers: [dancer]}
  - {huge: 2, large: 3, slowest: 25, fastest: 71, saucers: [dancer, hunter]}
  - {huge: 3, large: 3, slowest: 25, fastest: 77, saucers: [dancer, hunter, lurker]}
  - {huge: 4, large: 3, slowest: 25, fastest: 83, saucers: [dancer, hunter, lurker]}
  - {huge: 5, large: 3, slowest: 25, fastest: 89, saucers: [dancer, hunter, lurker]}
  - {huge: 6, large: 3, slowest: 25, fastest: 95, saucers: [dancer, hunter, lurker]}
  - {huge: 7, large: 3, slowest: 25, fastest: 101, saucers: [dancer, hunter, lurker]}
  - {huge: 8, large: 3, slowest: 25, fastest: 107, saucers: [dancer, hunter, lurker]}
  - {huge: 9, large: 3, slowest: 25, fastest: 113, saucers: [dancer, hunter, lurker]}
  - {huge: 10, large: 2, slowest: 25, fastest: 119, saucers: [dancer, hunter, lurker]}
  - {huge: 11, large: 1, slowest: 25, fastest: 125, saucers: [dancer, hunter, lurker]}
  - {huge: 12, slowest: 25, fastest: 125, saucers: [dancer, hunter, lurker]}
