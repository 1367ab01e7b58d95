/* GNU gprof's gmon.out. Numbers have the target's byte order, an address has the size of its
 * pointers, and nothing is padded.
 *
 *   header     FIRMPROF_GMON_MAGIC, u32 version, spare bytes; then records, each opened by a tag
 *   histogram  low address, high address (exclusive), u32 bins, u32 samples a second,
 *              FIRMPROF_GMON_DIMENSION, u16 for each bin
 *   arc        address in the caller, address in the callee, u32 calls
 *
 * gprof wants one bin width throughout. It adds up histograms of the same range, which is how a
 * count passes 65,535, and arcs of the same functions, but refuses ranges that partly overlap. */
#ifndef FIRMPROF_COMMON_GMON_H
#define FIRMPROF_COMMON_GMON_H

#define FIRMPROF_GMON_MAGIC "gmon"
#define FIRMPROF_GMON_MAGIC_BYTES 4
#define FIRMPROF_GMON_VERSION 1
#define FIRMPROF_GMON_SPARE_BYTES 12

/* The unit's name, padded to 15 bytes, and its abbreviation. */
#define FIRMPROF_GMON_DIMENSION "seconds\0\0\0\0\0\0\0\0s"
#define FIRMPROF_GMON_DIMENSION_BYTES 16

/* gprof resolves nothing finer. */
#define FIRMPROF_GMON_BIN_WIDTH 2
#define FIRMPROF_GMON_BIN_MAX 0xFFFFU

enum firmprof_gmon_tag {
    FIRMPROF_GMON_HISTOGRAM = 0,
    FIRMPROF_GMON_ARC = 1,
    FIRMPROF_GMON_BASIC_BLOCKS = 2
};

#endif
