subdir('space')
subdir('steer')
subdir('decide')
