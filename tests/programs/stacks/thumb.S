/* Thumb code with no unwind data, laid out to the byte. Each routine takes a count of turns. */
    .syntax unified
    .thumb
    .text

.macro function name
    .global \name
    .type \name, %function
\name:
.endm
.macro end name
    .size \name, . - \name
.endm

function cold_before
    bx lr
end cold_before

function tiny_hot
1:  subs r0, #1
    bne 1b
    nop
    bx lr
end tiny_hot

function cold_after
    bx lr
end cold_after

/* Three words, so that an interrupt has to pad the stack. */
function pushes_odd
    push {r4, r5, lr}
1:  subs r0, #1
    bne 1b
    movs r0, #40
    sub sp, #8
    bl tiny_hot
    add sp, #8
    pop {r4, r5, pc}
end pushes_odd

/* Its return address is the first instruction of the next function. */
function ends_in_call
    push {r4, lr}
    bl never_returns
end ends_in_call

function follows_call
1:  subs r0, #1
    bne 1b
    bx lr
end follows_call
