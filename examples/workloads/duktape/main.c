/* A sensor gateway in JavaScript: it parses log lines, ranks the devices and reports in JSON. */
#include "/usr/share/duktape/duktape.h"

#include "../workload.h"

#ifndef WORKLOAD_ROUNDS
#define WORKLOAD_ROUNDS 6
#endif

static const char script[] =
    "var ROOMS = ['boiler', 'attic', 'garage', 'kitchen', 'cellar', 'porch', 'hall'];\n"
    "var LINE = /^(\\d+) ([a-z]+)-(\\d+) temp=(-?\\d+\\.\\d) rh=(\\d+)%(?: (ALARM))?$/;\n"
    "function simulate(seed, count) {\n"
    "  var lines = [], alarms = 0;\n"
    "  function random(limit) { seed = (seed * 75 + 74) % 65537; return seed % limit; }\n"
    "  for (var i = 0; i < count; i++) {\n"
    "    var tenths = random(600) - 100, alarm = tenths > 400;\n"
    "    alarms += alarm;\n"
    "    lines.push([1000 + i * 15, ROOMS[random(ROOMS.length)] + '-' + random(4),\n"
    "                'temp=' + (tenths / 10).toFixed(1), 'rh=' + random(100) + '%']\n"
    "               .join(' ') + (alarm ? ' ALARM' : ''));\n"
    "  }\n"
    "  return {text: lines.join('\\n'), alarms: alarms};\n"
    "}\n"
    "function parse(line) {\n"
    "  var field = LINE.exec(line);\n"
    "  return {time: +field[1], device: field[2] + '/' + field[3], celsius: parseFloat(field[4]),\n"
    "          humidity: +field[5], alarm: !!field[6]};\n"
    "}\n"
    "function summarise(readings) {\n"
    "  var devices = {};\n"
    "  readings.forEach(function (reading) {\n"
    "    (devices[reading.device] = devices[reading.device] || []).push(reading);\n"
    "  });\n"
    "  return Object.keys(devices).sort().map(function (name) {\n"
    "    var own = devices[name].sort(function (a, b) { return a.celsius - b.celsius; });\n"
    "    return {name: name.replace(/^\\w/, function (c) { return c.toUpperCase(); }),\n"
    "            median: own[own.length >> 1].celsius, readings: own};\n"
    "  }).sort(function (a, b) { return b.median - a.median; });\n"
    "}\n"
    "function round(number) {\n"
    "  var log = simulate(number + 1, 80), count = 0, alarms = 0, ordered = true;\n"
    "  var text = JSON.stringify(summarise(log.text.split('\\n').map(parse)));\n"
    "  var report = JSON.parse(text);\n"
    "  report.forEach(function (device, i) {\n"
    "    ordered = ordered && (i == 0 || report[i - 1].median >= device.median);\n"
    "    count += device.readings.length;\n"
    "    alarms += device.readings.filter(function (reading) { return reading.alarm; }).length;\n"
    "  });\n"
    "  return ordered && count == 80 && alarms == log.alarms &&\n"
    "         text.match(/\"alarm\":true/g).length == alarms;\n"
    "}\n";

static duk_context *engine;

static bool report_round(unsigned number)
{
    duk_get_global_string(engine, "round");
    duk_push_uint(engine, number);
    bool right = duk_pcall(engine, 1) == DUK_EXEC_SUCCESS && duk_get_boolean(engine, -1);
    duk_pop(engine);
    return right;
}

int main(void)
{
    engine = duk_create_heap_default();
    if (!engine || duk_peval_string_noresult(engine, script) != 0)
        return 3;
    return workload_profile(report_round, WORKLOAD_ROUNDS);
}
