import numpy as np
import pytest

from tuner.emulator.faults import KernelFaultError, UnsupportedError

WORDS = np.uint32([0x818283F4, 2, 3, 4])[None]
DESCRIPTOR = "s_mov_b64 s[4:5], s[8:9]\ns_mov_b32 s6, {}\ns_mov_b32 s7, 0x27000\n"


@pytest.mark.parametrize(
    ("load", "expected"), [("ubyte", 0xF4), ("sbyte", 0xFFFFFFF4), ("ushort", 0x83F4), ("sshort", 0xFFFF83F4)]
)
def test_narrow_loads_extend(emulate, load, expected):
    assert emulate(f"global_load_{load} v8, v63, s[8:9] offset:4", WORDS)(8)[5] == expected


def test_a_buffer_gives_zero_for_each_word_beyond_its_size(emulate):
    ran = emulate(DESCRIPTOR.format(12) + "buffer_load_dwordx4 v[8:11], v63, s[4:7], 0 offen offset:4", WORDS)
    assert ran.registers[:2, 8:12].tolist() == [[0x818283F4, 2, 0, 0], [0, 0, 0, 0]]


def test_a_stride_is_known_only_as_a_hint_to_the_cache(emulate):
    code = DESCRIPTOR.format(64) + "s_or_b32 s5, s5, {}\nbuffer_load_dword v8, off, s[4:7], 0 offset:8"
    assert emulate(code.format("0x60000000"), WORDS)(8)[0] == 2
    with pytest.raises(UnsupportedError, match="stride"):
        emulate(code.format("0x20000000"), WORDS)


def test_a_buffer_offset_wraps_at_32_bits(emulate):
    code = DESCRIPTOR.format(64) + "v_mov_b32_e32 v8, -8\nbuffer_load_dword v8, v8, s[4:7], 0 offen offset:16"
    assert emulate(code, WORDS)(8)[0] == 2


@pytest.mark.parametrize(
    ("code", "message"),
    [
        (
            "global_load_dword v8, v63, s[8:9] offset:94",
            "reads 4 bytes at offset 6,142 of the input, which has 6,144",
        ),
        ("global_load_dword v8, v63, s[10:11] offset:-4", "reads 4 bytes at offset -4 of the output"),
        (
            DESCRIPTOR.format(-1) + "buffer_load_dword v8, v63, s[4:7], 0 offen offset:96",
            "offset 6,144 of the input",
        ),
        ("global_store_dword v63, v1, s[8:9]", "writes to the input"),
        ("scratch_store_dwordx2 off, v[1:2], off offset:12", "outside its 16 bytes of scratch"),
    ],
)
def test_an_access_outside_a_buffer_stops_the_kernel(emulate, code, message):
    with pytest.raises(KernelFaultError, match=message):
        emulate(code)


def test_an_idle_lane_may_hold_any_address(emulate):
    ran = emulate("s_mov_b64 exec, 1\nglobal_load_dword v8, v63, s[8:9] offset:100", WORDS)
    assert ran(8).tolist() == [0x818283F4] + [0] * 63


def test_reading_the_output_is_a_fault_until_it_has_been_written(emulate):
    load = "global_load_ushort v8, v63, s[10:11]"
    assert emulate(load).execution.faults == ("it reads elements of the output that nothing wrote",)
    ran = emulate(f"global_store_short_d16_hi v63, v1, s[10:11]\n{load}", WORDS)
    assert ran(8)[0] == 0x8182 and not ran.execution.faults


def test_each_lane_has_its_own_scratch_memory(emulate):
    ran = emulate("scratch_store_dword off, v0, off offset:8\nscratch_load_dword v8, off, off offset:8")
    assert ran(8).tolist() == list(range(64)) and ran.execution.counts.scratch == 2
    assert "scratch" in emulate("scratch_load_dword v8, off, off").execution.stray_reads[0]


def test_a_kernel_reads_its_hidden_arguments_and_its_constants(emulate):
    code = """
        s_load_dword s6, s[0:1], 0x10
        v_mov_b32_e32 v8, s6
        s_getpc_b64 s[4:5]
        s_add_u32 s4, s4, table@rel32@lo+8
        s_addc_u32 s5, s5, table@rel32@hi+16
        s_load_dwordx2 s[6:7], s[4:5], 0x0
        v_mov_b64_e32 v[9:10], s[6:7]"""
    ran = emulate(code, workgroups=3, data='table:\n\t.long\t1\n\t.long\t-2\n\t.asciz\t"\\001\\377a"\n')
    assert ran.registers[0, 8:11].tolist() == [3, 0xFFFFFFFE, 0x61FF01]
