// node run.mjs PACKAGES IMAGE.bin CAPTURE BITS: runs an image in rp2040js, with semihosting.
// The microsecond timer wraps during the run. At 0x40070000 is a model of an STM32 basic timer with
// BITS bits, because QEMU's own never wraps and doubles its period at each interrupt.
import fs from "node:fs";
import {createRequire} from "node:module";

const [packages, image, capture, bits] = process.argv.slice(2);
const {BasePeripheral, ConsoleLogger, LogLevel, RP2040} = createRequire(`${packages}/`)("rp2040js");
const CYCLE_NS = 250;

class Stm32Timer extends BasePeripheral {
    mask = 2 ** Number(bits) - 1;
    cr1 = 0;
    dier = 0;
    sr = 0;
    cnt = 0;
    psc = 0;
    arr = this.mask;
    prescaler = 0;
    divided = 0;
    names = {0x00: "cr1", 0x0c: "dier", 0x10: "sr", 0x24: "cnt", 0x28: "psc", 0x2c: "arr"};

    readUint32(offset) {
        return this[this.names[offset]];
    }

    writeUint32(offset, value) {
        if (offset === 0x14)
            this.update(!(this.cr1 & 4));
        else if (offset === 0x10)
            this.sr &= value;
        else
            this[this.names[offset]] = (value & (offset === 0x28 ? 0xffff : this.mask)) >>> 0;
        // rp2040js keeps an interrupt pending until its line falls.
        if (offset === 0x10)
            this.rp2040.setInterrupt(20, false);
    }

    update(flagged) {
        this.cnt = this.divided = 0;
        this.prescaler = this.psc;
        if (flagged)
            this.sr |= 1;
    }

    run(cycles) {
        while (this.cr1 & 1 && cycles--) {
            if (this.divided++ < this.prescaler)
                continue;
            this.divided = 0;
            if (this.cnt++ === this.arr)
                this.update(true);
        }
        if (this.sr & this.dier & 1)
            this.rp2040.setInterrupt(20, true);
    }
}

const chip = new RP2040();
const {core, clock} = chip;
const stm32 = (chip.peripherals[0x40070] = new Stm32Timer(chip, "TIM"));
chip.logger = new ConsoleLogger(LogLevel.Error, true);
chip.ppb.systickTimer.frequency = 1e9 / CYCLE_NS;
chip.flash.set(fs.readFileSync(image));

const bytes = (at, size) => Buffer.from({length: size}).map((_, i) => chip.readUint8(at + i));
const calls = {
    0x01: (name, _, size) => (String(bytes(name, size)) === ":tt" ? 1 : fs.openSync(capture, "w")),
    0x05: (file, at, size) => size - fs.writeSync(file, bytes(at, size)),
    0x20: (_, status) => process.exit(status),
};
chip.onBreak = () => {
    const [operation, block] = core.registers;
    const call = calls[operation];
    core.registers[0] = call ? call(...[0, 4, 8].map((at) => chip.readUint32(block + at))) : 0;
};

clock.tick((2 ** 32 - 700000) * 1000);
core.VTOR = 0x10000000;
core.reset();
for (;;) {
    const cycles = core.executeInstruction();
    clock.tick(cycles * CYCLE_NS);
    stm32.run(cycles);
}
