programs += {
  'suite': ['motion', 'threads'],
  'source': files('jumpers.c'),
  'more': jump_cave,
  'threaded': 'threads',
}
