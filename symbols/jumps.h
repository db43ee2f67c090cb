/* The facade's assembly, per CPU.
 *
 * FACADE_JUMP(name) defines the exported jump, its slot and the slot's first target.
 * FACADE_BINDER saves the argument registers, calls cx_facade_bind(slot), restores them and jumps to the answer.
 * cuBLAS's legacy functions take floating-point values, so the vector registers are saved too. */
#ifndef CUBLASX_JUMPS_H
#define CUBLASX_JUMPS_H

/* clang-format off */
#define FACADE_SLOT(name) \
    ".pushsection .data\n" \
    ".p2align 3\n" \
    ".Lslot_" name ": .quad .Lfirst_" name "\n" \
    ".asciz \"" name "\"\n" \
    ".popsection\n"

#define FACADE_EXPORT(name, code) \
    FACADE_SLOT(name) \
    ".pushsection .text\n" \
    ".p2align 4\n" \
    ".globl " name "\n" \
    ".type " name ", %function\n" \
    name ":\n" code \
    ".size " name ", . - " name "\n" \
    ".popsection\n"

#if defined(__x86_64__)

#define FACADE_JUMP(name) FACADE_EXPORT(name, \
    "endbr64\n" \
    "jmp *.Lslot_" name "(%rip)\n" \
    ".Lfirst_" name ": endbr64\n" \
    "lea .Lslot_" name "(%rip), %r11\n" \
    "jmp cx_facade_binder\n")

#define FACADE_BINDER \
    ".pushsection .text\n" \
    "cx_facade_binder:\n" \
    ".irp r, rdi, rsi, rdx, rcx, r8, r9, rax\n push %\\r\n .endr\n" \
    "sub $128, %rsp\n" \
    ".irp i, 0, 1, 2, 3, 4, 5, 6, 7\n movaps %xmm\\i, 16*\\i(%rsp)\n .endr\n" \
    "mov %r11, %rdi\n" \
    "call cx_facade_bind\n" \
    "mov %rax, %r11\n" \
    ".irp i, 0, 1, 2, 3, 4, 5, 6, 7\n movaps 16*\\i(%rsp), %xmm\\i\n .endr\n" \
    "add $128, %rsp\n" \
    ".irp r, rax, r9, r8, rcx, rdx, rsi, rdi\n pop %\\r\n .endr\n" \
    "jmp *%r11\n" \
    ".popsection\n"

#else
#error "the facade has no jumps for this CPU"
#endif
/* clang-format on */

#endif
