"""The least that a platform does: link the program, then convert it."""
from platformio.builder.tools.piolib import ProjectAsLibBuilder
from SCons.Script import Default, DefaultEnvironment

env = DefaultEnvironment()
env.Replace(AR="arm-none-eabi-ar", CC="arm-none-eabi-gcc", CXX="arm-none-eabi-g++",
            RANLIB="arm-none-eabi-ranlib", PROGNAME="firmware", PROGSUFFIX=".elf",
            MAXLINELENGTH=int(env.GetProjectOption("custom_line_length", "100000")))
cpu = ["-mcpu=cortex-m3", "-mthumb"]
env.Append(CCFLAGS=[*cpu, "-Os", "-ffunction-sections", "-fdata-sections"],
           LINKFLAGS=[*cpu, "-nostartfiles", "-Wl,--gc-sections", "-T", "src/flash.ld"])

# As Espressif's does for ESP-IDF, it first looks at the libraries in a pass of its own.
if env.GetProjectOption("custom_early_pass", ""):
    ProjectAsLibBuilder(env, "$PROJECT_DIR").install_dependencies()
    env.GetLibBuilders()
    env.Replace(__PIO_LIB_BUILDERS=None)

Default(env.Command("$BUILD_DIR/firmware.bin", env.BuildProgram(),
                    "arm-none-eabi-objcopy -O binary $SOURCE $TARGET"))
