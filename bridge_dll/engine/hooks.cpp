#include "engine/hooks.h"

#include "engine/game.h"
#include "engine/team_and_money.h"
#include "engine/user_messages.h"
#include "senses/name_trace.h"

namespace cobot::hooks {
namespace {

using engine::fake_command;

std::optional<int> word_count() {
    if (fake_command.words.empty()) return std::nullopt;
    return static_cast<int>(fake_command.words.size());
}

std::optional<const char*> word(int index) {
    if (fake_command.words.empty()) return std::nullopt;
    const auto place = static_cast<std::size_t>(index);
    return place < fake_command.words.size() ? fake_command.words[place].c_str() : "";
}

std::optional<const char*> rest_of_line() {
    if (fake_command.words.empty()) return std::nullopt;
    return fake_command.rest.c_str();
}

bool print_to_bot(edict_t* to, PRINT_TYPE /*where*/, const char* /*text*/) {
    return game::player(engine::slot_of(to)).ours();
}

void sound(edict_t* source, int /*channel*/, const char* sample, float /*volume*/, float attenuation, int /*flags*/,
           int /*pitch*/) {
    if (source != nullptr && sample != nullptr) host::on_sound(source, sample, attenuation);
}

void event(int /*flags*/, const edict_t* source, unsigned short id, float /*delay*/, float* origin, float* /*angles*/,
           float /*first_float*/, float /*second_float*/, int /*first_int*/, int second_int, int first_bool,
           int second_bool) {
    host::on_event(source, id, origin, second_int, first_bool != 0, second_bool != 0);
}

// Stand-alone there is no other plugin to wait for, so a key pressed in our menu is acted on at once.
bool client_command(edict_t* client) {
    return host::on_client_command(client) || (!under_metamod && host::after_client_command(client, false));
}

// Metamod's status is the strongest result that any plugin gave, whatever their order in plugins.ini.
void client_command_done(edict_t* client) { host::after_client_command(client, meta->status > MetaGlobals::kIgnored); }

}  // namespace

void hook_engine(enginefuncs_t& table) {
    using Table = enginefuncs_t;
    hook<&Table::pfnMessageBegin, user_messages::begin>(table);
    hook<&Table::pfnWriteByte, user_messages::write_int>(table);
    hook<&Table::pfnWriteChar, user_messages::write_int>(table);
    hook<&Table::pfnWriteShort, user_messages::write_int>(table);
    hook<&Table::pfnWriteLong, user_messages::write_int>(table);
    hook<&Table::pfnWriteCoord, user_messages::write_float>(table);
    hook<&Table::pfnWriteString, user_messages::write_text>(table);
    hook<&Table::pfnMessageEnd, user_messages::end>(table);
    hook<&Table::pfnTraceLine, skip_name_trace, When::instead>(table);
    hook<&Table::pfnPvAllocEntPrivateData, team_and_money::on_record>(table);
    hook<&Table::pfnEmitSound, sound>(table);
    hook<&Table::pfnPlaybackEvent, event>(table);
    hook<&Table::pfnCmd_Argc, word_count, When::instead>(table);
    hook<&Table::pfnCmd_Argv, word, When::instead>(table);
    hook<&Table::pfnCmd_Args, rest_of_line, When::instead>(table);
    hook<&Table::pfnClientPrintf, print_to_bot, When::instead>(table);
}

void hook_game(DLL_FUNCTIONS& table) {
    using Table = DLL_FUNCTIONS;
    hook<&Table::pfnStartFrame, host::on_frame>(table);
    hook<&Table::pfnClientPutInServer, host::on_put_in_server>(table);
    hook<&Table::pfnServerDeactivate, host::on_map_end>(table);
    hook<&Table::pfnClientCommand, client_command, When::instead>(table);
    hook<&Table::pfnCmdStart, host::on_command_start, When::instead>(table);
}

void hook_game_after(DLL_FUNCTIONS& table) {
    hook<&DLL_FUNCTIONS::pfnServerActivate, host::on_map_start, When::after>(table);
    hook<&DLL_FUNCTIONS::pfnClientDisconnect, host::on_disconnect, When::after>(table);
    if (under_metamod) hook<&DLL_FUNCTIONS::pfnClientCommand, client_command_done, When::after>(table);
}

void hook_extras(NEW_DLL_FUNCTIONS& table) { hook<&NEW_DLL_FUNCTIONS::pfnGameShutdown, host::stop>(table); }

}  // namespace cobot::hooks
