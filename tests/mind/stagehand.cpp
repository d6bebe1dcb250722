// A Metamod plugin that sets scenes up. Its one command is `stage`:
//   stage move CLASS N X Y Z        moves the Nth entity of a class, counted from 1, to this origin
//   stage list CLASS                prints the model, origin and health of each
//   stage health CLASS HEALTH       sets the health of all
//   stage slay N                    kills the Nth player
//   stage wall X Y Z X Y Z          puts up a solid box, as plugins that close part of a map do
//   stage open                      takes all such boxes down
#include <cstdlib>
#include <cstring>
#include <string>
#include <vector>

#include "engine/abi.h"

namespace {

struct Info {
    const char* texts[7] = {"5:13", "stagehand", "1", "", "", "", "STAGE"};
    int loadable = 3, unloadable = 3;
} info;

enginefuncs_t api;
DLL_FUNCTIONS* game;
std::vector<edict_t*> walls;

float number(int index) { return std::strtof(api.pfnCmd_Argv(index), nullptr); }

std::vector<edict_t*> all(const char* classname) {
    std::vector<edict_t*> found;
    const edict_t* world = api.pfnPEntityOfEntOffset(0);
    for (edict_t* next = nullptr; (next = api.pfnFindEntityByString(next, "classname", classname)) && next != world;) {
        found.push_back(next);
    }
    return found;
}

void build_wall() {
    // The bridge has no use for SetModel and SetSize, so it gives these two slots no names.
    void* const* slots = reinterpret_cast<void* const*>(&api);
    const float low[3] = {number(2), number(3), number(4)}, high[3] = {number(5), number(6), number(7)};
    const float size[3] = {high[0] - low[0], high[1] - low[1], high[2] - low[2]}, corner[3] = {};
    edict_t* wall = walls.emplace_back(api.pfnCreateNamedEntity(api.pfnAllocString("info_target")));
    reinterpret_cast<void (*)(edict_t*, const char*)>(slots[2])(wall, "models/w_c4.mdl");
    wall->v.solid = 2;  // By its bounding box
    reinterpret_cast<void (*)(edict_t*, const float*, const float*)>(slots[5])(wall, corner, size);
    api.pfnSetOrigin(wall, low);
}

void stage() {
    const std::string verb = api.pfnCmd_Argv(1);
    if (verb == "move") {
        const float origin[3] = {number(4), number(5), number(6)};
        api.pfnSetOrigin(all(api.pfnCmd_Argv(2)).at(static_cast<std::size_t>(number(3)) - 1), origin);
    } else if (verb == "list") {
        for (const edict_t* each : all(api.pfnCmd_Argv(2))) {
            std::string line = "staged " + std::string(api.pfnSzFromIndex(static_cast<int>(each->v.model)));
            for (const float axis : each->v.origin) line += " " + std::to_string(axis);
            api.pfnServerPrint((line + " " + std::to_string(each->v.health) + "\n").c_str());
        }
    } else if (verb == "health") {
        for (edict_t* each : all(api.pfnCmd_Argv(2))) each->v.health = number(3);
    } else if (verb == "slay") {
        game->pfnClientKill(all("player").at(static_cast<std::size_t>(number(2)) - 1));
    } else if (verb == "wall") {
        build_wall();
    } else if (verb == "open") {
        for (edict_t* wall : walls) api.pfnRemoveEntity(wall);
        walls.clear();
    }
}

}  // namespace

extern "C" void GiveFnptrsToDll(const enginefuncs_t* table, globalvars_t* /*globals*/) {
    std::memcpy(&api, table, sizeof api - sizeof(void*));
}

extern "C" int Meta_Query(const char* /*version*/, Info** about, void** /*utilities*/) {
    *about = &info;
    return 1;
}

extern "C" int Meta_Attach(int /*when*/, void** /*getters*/, int* /*globals*/, DLL_FUNCTIONS** game_tables) {
    game = game_tables[0];
    api.pfnAddServerCommand(const_cast<char*>("stage"), stage);
    return 1;
}

extern "C" int Meta_Detach(int /*when*/, int /*reason*/) { return 1; }
