include $(APPDIR)/Make.defs

ifeq ($(CONFIG_FIRMPROF),y)
ifndef FIRMPROF_ROOT
$(error firmprof needs this line at the end of the board's Make.defs: include $(CURDIR)/board.mk)
endif

firmware := $(FIRMPROF_ROOT)/firmware
VPATH += :$(firmware):$(firmware)/os/nuttx
DEPPATH += --dep-path $(firmware) --dep-path $(firmware)/os/nuttx
CFLAGS += -O2 -DFIRMPROF_SIZED_BY_LINK -I$(firmware)/os/nuttx/config -I$(TOPDIR)/sched

CSRCS = firmprof.c
PROGNAME = firmprof $(if $(CONFIG_FIRMPROF_GPROF),gprof)
MAINSRC = $(PROGNAME:=_main.c)
PRIORITY = SCHED_PRIORITY_DEFAULT
STACKSIZE = $(CONFIG_FIRMPROF_STACKSIZE)
endif

include $(APPDIR)/Application.mk
