# The built-in recipes, in the order they are listed. Each is NAME.limen in this folder.
builtin_recipe(edges-and-otsu "Canny edges beside an Otsu threshold")
builtin_recipe(canny "Canny edges with automatic thresholds")
builtin_recipe(otsu "One Otsu threshold for the whole image")
builtin_recipe(tile-otsu "An Otsu threshold that follows uneven light")
builtin_recipe(otsu-objects "Otsu's foreground as numbered objects")
builtin_recipe(gray "Colour to gray")
builtin_recipe(classic-canny "Canny with BT.709 gray, a 5x5 blur and thresholds 50 and 60")
builtin_recipe(classic-tile-otsu "The Otsu level of each 32x32 tile of the mean gray")
