// Our own declarations of the engine's structures, under the SDK's names. What we never touch is padding.
// Include engine/abi.h, not this.
#pragma once

#include <cstdint>

namespace cobot::layout {

using string_t = unsigned int;
using vec3_t = float[3];
using Word = std::uint32_t;
using Unused = void (*)();

struct edict_t;

struct entvars_t {
    string_t classname;
    Word pad0;
    vec3_t origin;
    Word pad1[3];
    vec3_t velocity, basevelocity;
    Word pad2[6];
    vec3_t angles, avelocity, punchangle, v_angle;
    Word pad3[8];
    int fixangle;
    Word pad4[4];
    int modelindex;
    string_t model;
    int viewmodel, weaponmodel;
    vec3_t absmin, absmax, mins, maxs, size;
    float ltime, nextthink;
    int movetype, solid, skin, body, effects;
    float gravity, friction;
    int light_level, sequence, gaitsequence;
    Word pad5[6];
    int rendermode;
    float renderamt;
    Word pad6[4];
    float health, frags;
    int weapons;
    float takedamage;
    int deadflag;
    vec3_t view_ofs;
    int button, impulse;
    edict_t *chain, *dmg_inflictor, *enemy, *aiment, *owner, *groundentity;
    int spawnflags, flags;
    Word pad7[5];
    float armorvalue;
    int waterlevel, watertype;
    string_t target, targetname, netname;
    Word pad8[4];
    float dmgtime;
    Word pad9[8];
    edict_t* pContainingEntity;
    int playerclass;
    float maxspeed, fov;
    int weaponanim, pushmsec, bInDuck, flTimeStepSound;
    Word pad10[3];
    float flFallVelocity;
    int gamestate, oldbuttons;
    Word pad11[5];
    float fuser1, fuser2;
    Word pad12[14];
    edict_t* pad13[4];
};

struct edict_t {
    int free, serialnumber;
    void* pad0[2];
    Word pad1[27];
    void* pvPrivateData;
    entvars_t v;
};

struct globalvars_t {
    float time, frametime;
    Word pad0;
    string_t mapname;
    Word pad1[25];
    edict_t* pad2;
    Word pad3[6];
    int maxClients, maxEntities;
    const char* pStringBase;
    void* pad4;
    Word pad5[3];
};

struct TraceResult {
    int fAllSolid, fStartSolid, fInOpen, fInWater;
    float flFraction;
    vec3_t vecEndPos;
    float flPlaneDist;
    vec3_t vecPlaneNormal;
    edict_t* pHit;
    int iHitgroup;
};

struct cvar_t {
    char* name;
    char* string;
    int flags;
    float value;
    cvar_t* next;
};

struct KeyValueData {
    char *szClassName, *szKeyName, *szValue;
    std::int32_t fHandled;
};

enum PRINT_TYPE { print_console, print_center, print_chat };

struct enginefuncs_t {
    Unused pad0[14];
    edict_t* (*pfnFindEntityByString)(edict_t* after, const char* field, const char* value);
    Unused pad15;
    edict_t* (*pfnFindEntityInSphere)(edict_t* after, const float* centre, float radius);
    Unused pad17[4];
    edict_t* (*pfnCreateEntity)();
    void (*pfnRemoveEntity)(edict_t*);
    edict_t* (*pfnCreateNamedEntity)(int classname);
    Unused pad24[4];
    void (*pfnSetOrigin)(edict_t*, const float* origin);
    void (*pfnEmitSound)(edict_t*, int channel, const char* sample, float volume, float attenuation, int flags,
                         int pitch);
    Unused pad30;
    void (*pfnTraceLine)(const float* from, const float* to, int mode, edict_t* skip, TraceResult*);
    Unused pad32[2];
    void (*pfnTraceHull)(const float* from, const float* to, int mode, int hull, edict_t* skip, TraceResult*);
    Unused pad35[4];
    void (*pfnServerCommand)(char* text);
    Unused pad40[5];
    int (*pfnPointContents)(const float* point);
    void (*pfnMessageBegin)(int destination, int id, const float* origin, edict_t* to);
    void (*pfnMessageEnd)();
    void (*pfnWriteByte)(int);
    void (*pfnWriteChar)(int);
    void (*pfnWriteShort)(int);
    void (*pfnWriteLong)(int);
    Unused pad52;
    void (*pfnWriteCoord)(float);
    void (*pfnWriteString)(const char*);
    Unused pad55;
    void (*pfnCVarRegister)(cvar_t*);
    Unused pad57[3];
    void (*pfnCVarSetString)(const char* name, const char* value);
    Unused pad61[2];
    void* (*pfnPvAllocEntPrivateData)(edict_t*, std::int32_t bytes);
    Unused pad64;
    void (*pfnFreeEntPrivateData)(edict_t*);
    const char* (*pfnSzFromIndex)(int);
    int (*pfnAllocString)(const char*);
    Unused pad68;
    edict_t* (*pfnPEntityOfEntOffset)(int);
    Unused pad70[5];
    int (*pfnRegUserMsg)(const char* name, int size);
    Unused pad76;
    void (*pfnGetBonePosition)(const edict_t*, int bone, float* origin, float* angles);
    Unused pad78[2];
    void (*pfnClientPrintf)(edict_t*, PRINT_TYPE, const char* text);
    void (*pfnServerPrint)(const char* text);
    const char* (*pfnCmd_Args)();
    const char* (*pfnCmd_Argv)(int);
    int (*pfnCmd_Argc)();
    Unused pad85[10];
    unsigned char* (*pfnLoadFileForMe)(char* path, int* length);
    void (*pfnFreeFile)(void*);
    Unused pad97[2];
    void (*pfnGetGameDir)(char* out);
    Unused pad100[3];
    edict_t* (*pfnCreateFakeClient)(const char* name);
    void (*pfnRunPlayerMove)(edict_t*, const float* view, float forward, float side, float up, unsigned short buttons,
                             unsigned char impulse, unsigned char msec);
    int (*pfnNumberOfEntities)();
    char* (*pfnGetInfoKeyBuffer)(edict_t*);
    char* (*pfnInfoKeyValue)(char* buffer, char* key);
    Unused pad108;
    void (*pfnSetClientKeyValue)(int slot, char* buffer, char* key, char* value);
    Unused pad110[3];
    int (*pfnGetPlayerUserId)(edict_t*);
    Unused pad114;
    int (*pfnIsDedicatedServer)();
    cvar_t* (*pfnCVarGetPointer)(const char* name);
    Unused pad117[5];
    unsigned short (*pfnPrecacheEvent)(int type, const char* name);
    void (*pfnPlaybackEvent)(int flags, const edict_t* source, unsigned short event, float delay, float* origin,
                             float* angles, float, float, int, int, int, int);
    unsigned char* (*pfnSetFatPVS)(float* eye);
    Unused pad125;
    int (*pfnCheckVisibility)(const edict_t*, unsigned char* set);
    Unused pad127[13];
    void (*pfnAddServerCommand)(char* name, void (*run)());
    Unused pad141[2];
    const char* (*pfnGetPlayerAuthId)(edict_t*);
    Unused pad144[15];  // Older engines and Metamod-R end one slot sooner: never touch the last.
};

struct DLL_FUNCTIONS {
    void (*pfnGameInit)();
    Unused pad1[5];
    void (*pfnKeyValue)(edict_t*, KeyValueData*);
    Unused pad7[8];
    int (*pfnClientConnect)(edict_t*, const char* name, const char* address, char reason[128]);
    void (*pfnClientDisconnect)(edict_t*);
    void (*pfnClientKill)(edict_t*);
    void (*pfnClientPutInServer)(edict_t*);
    void (*pfnClientCommand)(edict_t*);
    Unused pad20;
    void (*pfnServerActivate)(edict_t* edicts, int count, int max_clients);
    void (*pfnServerDeactivate)();
    Unused pad23[2];
    void (*pfnStartFrame)();
    Unused pad26[17];
    void (*pfnCmdStart)(const edict_t*, const struct usercmd_s*, unsigned int seed);
    Unused pad44[6];
};

struct NEW_DLL_FUNCTIONS {
    Unused pad0;
    void (*pfnGameShutdown)();
    Unused pad2[3];
};

}  // namespace cobot::layout
