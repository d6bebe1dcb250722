// With -DHLSDK_DIR, proves that each of our own declarations agrees with Valve's.
#ifdef COBOT_HLSDK

#include <cstddef>

#include "engine/abi.h"
#include "engine/layout.h"

// clang-format off
#define SIZE(type) static_assert(sizeof(type) == sizeof(cobot::layout::type), #type);
#define AT(type, field) \
    static_assert(offsetof(type, field) == offsetof(cobot::layout::type, field) && \
                  sizeof(type::field) == sizeof(cobot::layout::type::field), #type "::" #field);
#define VAR(field) AT(entvars_t, field)
#define ENGINE(field) AT(enginefuncs_t, field)
#define GAME(field) AT(DLL_FUNCTIONS, field)
#define GLOBAL(field) AT(globalvars_t, field)
#define TRACE(field) AT(TraceResult, field)

SIZE(entvars_t) VAR(classname) VAR(origin) VAR(velocity) VAR(basevelocity) VAR(angles) VAR(avelocity) VAR(punchangle)
VAR(v_angle) VAR(fixangle) VAR(modelindex) VAR(model) VAR(viewmodel) VAR(weaponmodel) VAR(absmin) VAR(absmax) VAR(mins)
VAR(maxs) VAR(size) VAR(ltime) VAR(nextthink) VAR(movetype) VAR(solid) VAR(skin) VAR(body) VAR(effects) VAR(gravity)
VAR(friction) VAR(light_level) VAR(sequence) VAR(gaitsequence) VAR(rendermode) VAR(renderamt) VAR(health) VAR(frags)
VAR(weapons) VAR(takedamage) VAR(deadflag) VAR(view_ofs) VAR(button) VAR(impulse) VAR(chain) VAR(dmg_inflictor)
VAR(enemy) VAR(aiment) VAR(owner) VAR(groundentity) VAR(spawnflags) VAR(flags) VAR(armorvalue) VAR(waterlevel)
VAR(watertype) VAR(target) VAR(targetname) VAR(netname) VAR(dmgtime) VAR(pContainingEntity) VAR(playerclass)
VAR(maxspeed) VAR(fov) VAR(weaponanim) VAR(pushmsec) VAR(bInDuck) VAR(flTimeStepSound) VAR(flFallVelocity)
VAR(gamestate) VAR(oldbuttons) VAR(fuser1) VAR(fuser2)

SIZE(edict_t) AT(edict_t, free) AT(edict_t, serialnumber) AT(edict_t, pvPrivateData) AT(edict_t, v)

SIZE(globalvars_t) GLOBAL(time) GLOBAL(frametime) GLOBAL(mapname) GLOBAL(maxClients) GLOBAL(maxEntities)
GLOBAL(pStringBase)

SIZE(TraceResult) TRACE(fAllSolid) TRACE(fStartSolid) TRACE(fInOpen) TRACE(fInWater) TRACE(flFraction) TRACE(vecEndPos)
TRACE(flPlaneDist) TRACE(vecPlaneNormal) TRACE(pHit) TRACE(iHitgroup)

SIZE(cvar_t) AT(cvar_t, name) AT(cvar_t, string) AT(cvar_t, flags) AT(cvar_t, value) AT(cvar_t, next)

SIZE(KeyValueData) AT(KeyValueData, szClassName) AT(KeyValueData, szKeyName) AT(KeyValueData, szValue)
AT(KeyValueData, fHandled)

SIZE(enginefuncs_t) ENGINE(pfnFindEntityByString) ENGINE(pfnFindEntityInSphere) ENGINE(pfnCreateEntity)
ENGINE(pfnRemoveEntity) ENGINE(pfnCreateNamedEntity) ENGINE(pfnSetOrigin) ENGINE(pfnEmitSound) ENGINE(pfnTraceLine)
ENGINE(pfnTraceHull) ENGINE(pfnServerCommand) ENGINE(pfnPointContents) ENGINE(pfnMessageBegin) ENGINE(pfnMessageEnd)
ENGINE(pfnWriteByte) ENGINE(pfnWriteChar) ENGINE(pfnWriteShort) ENGINE(pfnWriteLong) ENGINE(pfnWriteCoord)
ENGINE(pfnWriteString) ENGINE(pfnCVarRegister) ENGINE(pfnCVarSetString) ENGINE(pfnFreeEntPrivateData)
ENGINE(pfnSzFromIndex) ENGINE(pfnAllocString) ENGINE(pfnPEntityOfEntOffset) ENGINE(pfnRegUserMsg)
ENGINE(pfnGetBonePosition) ENGINE(pfnClientPrintf) ENGINE(pfnServerPrint) ENGINE(pfnCmd_Args) ENGINE(pfnCmd_Argv)
ENGINE(pfnCmd_Argc) ENGINE(pfnLoadFileForMe) ENGINE(pfnFreeFile) ENGINE(pfnGetGameDir) ENGINE(pfnCreateFakeClient)
ENGINE(pfnRunPlayerMove) ENGINE(pfnGetInfoKeyBuffer) ENGINE(pfnInfoKeyValue) ENGINE(pfnSetClientKeyValue)
ENGINE(pfnGetPlayerUserId) ENGINE(pfnIsDedicatedServer) ENGINE(pfnCVarGetPointer) ENGINE(pfnPrecacheEvent)
ENGINE(pfnPlaybackEvent) ENGINE(pfnSetFatPVS) ENGINE(pfnCheckVisibility) ENGINE(pfnAddServerCommand)
ENGINE(pfnGetPlayerAuthId) ENGINE(pfnNumberOfEntities) ENGINE(pfnPvAllocEntPrivateData)

SIZE(DLL_FUNCTIONS) GAME(pfnGameInit) GAME(pfnKeyValue) GAME(pfnClientConnect) GAME(pfnClientDisconnect)
GAME(pfnClientKill) GAME(pfnClientPutInServer) GAME(pfnClientCommand) GAME(pfnServerActivate) GAME(pfnServerDeactivate)
GAME(pfnStartFrame) GAME(pfnCmdStart)

SIZE(NEW_DLL_FUNCTIONS) AT(NEW_DLL_FUNCTIONS, pfnGameShutdown)
// clang-format on

#endif
