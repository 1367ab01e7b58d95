# Shaped as STM32CubeMX's are: flat object names found through vpath, DWARF 2, and conversions that
# depend on the ELF alone. FIRMPROF_DIR is where firmprof.mk is.
TARGET = app
BUILD_DIR = build
C_SOURCES = ../app/main.c ../app/startup.c
CC = arm-none-eabi-gcc
CP = arm-none-eabi-objcopy
SZ = arm-none-eabi-size
MCU = -mcpu=cortex-m3 -mthumb

include $(FIRMPROF_DIR)/firmprof.mk
C_SOURCES += $(FIRMPROF_SOURCE)

CFLAGS = $(MCU) -I. -Og -Wall -fdata-sections -ffunction-sections -g -gdwarf-2
CFLAGS += -MMD -MP -MF"$(@:%.o=%.d)"
LDFLAGS = $(MCU) -nostartfiles -specs=nano.specs -T../app/flash.ld -lc -lm -lnosys \
          -Wl,-Map=$(BUILD_DIR)/$(TARGET).map,--cref -Wl,--gc-sections

all: $(BUILD_DIR)/$(TARGET).elf $(BUILD_DIR)/$(TARGET).bin

OBJECTS = $(addprefix $(BUILD_DIR)/,$(notdir $(C_SOURCES:.c=.o)))
vpath %.c $(sort $(dir $(C_SOURCES)))

$(BUILD_DIR)/%.o: %.c Makefile | $(BUILD_DIR)
	$(CC) -c $(CFLAGS) -Wa,-a,-ad,-alms=$(BUILD_DIR)/$(notdir $(<:.c=.lst)) $< -o $@

$(BUILD_DIR)/$(TARGET).elf: $(OBJECTS) Makefile
	$(CC) $(OBJECTS) $(LDFLAGS) -o $@
	$(SZ) $@

$(BUILD_DIR)/%.bin: $(BUILD_DIR)/%.elf | $(BUILD_DIR)
	$(CP) -O binary -S $< $@

$(BUILD_DIR):
	mkdir $@

-include $(wildcard $(BUILD_DIR)/*.d)
