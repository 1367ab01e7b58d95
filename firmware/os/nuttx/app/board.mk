# Include this at the end of the board's Make.defs, the one file that NuttX's link step reads.
# The image is then prepared before the .bin, .hex and .uf2 files are made from it.
ifeq ($(CONFIG_FIRMPROF),y)

FIRMPROF_ROOT := $(patsubst "%",%,$(CONFIG_FIRMPROF_DIR))
ifeq ($(wildcard $(FIRMPROF_ROOT)/firmware/firmprof.c),)
$(warning firmprof is not in $(FIRMPROF_ROOT): set CONFIG_FIRMPROF_DIR)
endif

FIRMPROF ?= $(firstword $(wildcard $(FIRMPROF_ROOT)/build/firmprof \
                                   $(FIRMPROF_ROOT)/../../bin/firmprof) firmprof)
nuttx$(EXEEXT): private override LD := $(FIRMPROF) link $(LD)

CFLAGS += -I$(FIRMPROF_ROOT)/firmware/include $(if $(CONFIG_FIRMPROF_GPROF_ALL),-pg)
CXXFLAGS += -I$(FIRMPROF_ROOT)/firmware/include $(if $(CONFIG_FIRMPROF_GPROF_ALL),-pg)

endif
