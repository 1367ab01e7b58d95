/* Further code to run from RAM: none. A file of this name in a folder given with -L takes its place,
 * such as one from `firmprof place`. */
