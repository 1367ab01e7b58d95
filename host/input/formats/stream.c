/* A raw stream, as the device sent it. */
#include "input/importer.h"
#include "input/stream/decoder.h"

static bool recognise(Input *input)
{
    Cursor bytes = cursor_over(input->bytes, input->size);
    return packet_next(&bytes, false, &(Packet){0});
}

static bool load(Input *input, GError **error)
{
    g_autoptr(Decoder) decoder = decoder_new(input->profile, input->resolver, input->modules);
    Cursor bytes = cursor_over(input->bytes, input->size), rest = bytes;
    Packet packet;
    for (unsigned count = 1; packet_next(&bytes, false, &packet); count++) {
        if (!decoder_packet(decoder, &packet, error))
            return false;
        if (count % 256 == 0)
            input_advance(input, (size_t)(bytes.at - input->bytes));
        rest = bytes;
    }
    packet_next(&rest, true, &packet);
    input->profile->facts.truncated = cursor_left(&rest) > 0;
    return decoder_finish(decoder, error);
}

const Importer importer_stream = {"device stream", RECOGNISED_BY_SCAN, recognise, load};
