# firmprof for a Makefile. Include this once CC is set, and compile $(FIRMPROF_SOURCE) with the rest.
# docs/build-systems.md is the guide.

FIRMPROF_ROOT := $(patsubst %/,%,$(dir $(lastword $(MAKEFILE_LIST))))

# FIRMPROF_COMPAT may name other tools' interfaces to add, such as gprof.
FIRMPROF_SOURCE = $(FIRMPROF_ROOT)/firmware/firmprof.c \
                  $(FIRMPROF_COMPAT:%=$(FIRMPROF_ROOT)/firmware/compat/%.c)

# The host program: a checkout's, the one installed with this file, or the one on the PATH.
FIRMPROF ?= $(firstword $(wildcard $(FIRMPROF_ROOT)/build/firmprof \
                                   $(FIRMPROF_ROOT)/../../bin/firmprof) firmprof)

# The targets whose recipes link the firmware.
FIRMPROF_ELF ?= %.elf

ifeq ($(origin CC),default)
$(error include firmprof.mk below the line that sets CC to the cross compiler)
endif

# These belong to the targets, so they hold however the Makefile sets its flags further down.
FIRMPROF_CFLAGS = -g -I$(FIRMPROF_ROOT)/firmware/include -DFIRMPROF_SIZED_BY_LINK \
                  $(if $(FIRMPROF_COMPAT),-I$(FIRMPROF_ROOT)/firmware/compat/include) \
                  $(if $(filter sprofiler,$(FIRMPROF_COMPAT)),-DFIRMPROF_SPROFILER)
%.o $(FIRMPROF_ELF): private override CFLAGS += $(FIRMPROF_CFLAGS)
%.o $(FIRMPROF_ELF): private override CXXFLAGS += $(FIRMPROF_CFLAGS)

# The sampler must be quick in a debug build too.
firmprof.o %/firmprof.o: private override CFLAGS += -O2

$(FIRMPROF_ELF): private override CC := $(FIRMPROF) link $(CC)
$(FIRMPROF_ELF): private override CXX := $(FIRMPROF) link $(CXX)
$(FIRMPROF_ELF): private override LD := $(FIRMPROF) link $(LD)
