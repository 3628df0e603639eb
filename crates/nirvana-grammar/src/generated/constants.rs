// Written by `cargo xtask grammar` from the grammar in SPIRV-Headers
// (copyright The Khronos Group Inc., MIT licence). Do not edit.

pub mod op {
    pub const Nop: u32 = 0;
    pub const Undef: u32 = 1;
    pub const SourceContinued: u32 = 2;
    pub const Source: u32 = 3;
    pub const SourceExtension: u32 = 4;
    pub const Name: u32 = 5;
    pub const MemberName: u32 = 6;
    pub const String: u32 = 7;
    pub const Line: u32 = 8;
    pub const Extension: u32 = 10;
    pub const ExtInstImport: u32 = 11;
    pub const ExtInst: u32 = 12;
    pub const MemoryModel: u32 = 14;
    pub const EntryPoint: u32 = 15;
    pub const ExecutionMode: u32 = 16;
    pub const Capability: u32 = 17;
    pub const TypeVoid: u32 = 19;
    pub const TypeBool: u32 = 20;
    pub const TypeInt: u32 = 21;
    pub const TypeFloat: u32 = 22;
    pub const TypeVector: u32 = 23;
    pub const TypeMatrix: u32 = 24;
    pub const TypeImage: u32 = 25;
    pub const TypeSampler: u32 = 26;
    pub const TypeSampledImage: u32 = 27;
    pub const TypeArray: u32 = 28;
    pub const TypeRuntimeArray: u32 = 29;
    pub const TypeStruct: u32 = 30;
    pub const TypeOpaque: u32 = 31;
    pub const TypePointer: u32 = 32;
    pub const TypeFunction: u32 = 33;
    pub const TypeEvent: u32 = 34;
    pub const TypeDeviceEvent: u32 = 35;
    pub const TypeReserveId: u32 = 36;
    pub const TypeQueue: u32 = 37;
    pub const TypePipe: u32 = 38;
    pub const TypeForwardPointer: u32 = 39;
    pub const ConstantTrue: u32 = 41;
    pub const ConstantFalse: u32 = 42;
    pub const Constant: u32 = 43;
    pub const ConstantComposite: u32 = 44;
    pub const ConstantSampler: u32 = 45;
    pub const ConstantNull: u32 = 46;
    pub const SpecConstantTrue: u32 = 48;
    pub const SpecConstantFalse: u32 = 49;
    pub const SpecConstant: u32 = 50;
    pub const SpecConstantComposite: u32 = 51;
    pub const SpecConstantOp: u32 = 52;
    pub const Function: u32 = 54;
    pub const FunctionParameter: u32 = 55;
    pub const FunctionEnd: u32 = 56;
    pub const FunctionCall: u32 = 57;
    pub const Variable: u32 = 59;
    pub const ImageTexelPointer: u32 = 60;
    pub const Load: u32 = 61;
    pub const Store: u32 = 62;
    pub const CopyMemory: u32 = 63;
    pub const CopyMemorySized: u32 = 64;
    pub const AccessChain: u32 = 65;
    pub const InBoundsAccessChain: u32 = 66;
    pub const PtrAccessChain: u32 = 67;
    pub const ArrayLength: u32 = 68;
    pub const GenericPtrMemSemantics: u32 = 69;
    pub const InBoundsPtrAccessChain: u32 = 70;
    pub const Decorate: u32 = 71;
    pub const MemberDecorate: u32 = 72;
    pub const DecorationGroup: u32 = 73;
    pub const GroupDecorate: u32 = 74;
    pub const GroupMemberDecorate: u32 = 75;
    pub const VectorExtractDynamic: u32 = 77;
    pub const VectorInsertDynamic: u32 = 78;
    pub const VectorShuffle: u32 = 79;
    pub const CompositeConstruct: u32 = 80;
    pub const CompositeExtract: u32 = 81;
    pub const CompositeInsert: u32 = 82;
    pub const CopyObject: u32 = 83;
    pub const Transpose: u32 = 84;
    pub const SampledImage: u32 = 86;
    pub const ImageSampleImplicitLod: u32 = 87;
    pub const ImageSampleExplicitLod: u32 = 88;
    pub const ImageSampleDrefImplicitLod: u32 = 89;
    pub const ImageSampleDrefExplicitLod: u32 = 90;
    pub const ImageSampleProjImplicitLod: u32 = 91;
    pub const ImageSampleProjExplicitLod: u32 = 92;
    pub const ImageSampleProjDrefImplicitLod: u32 = 93;
    pub const ImageSampleProjDrefExplicitLod: u32 = 94;
    pub const ImageFetch: u32 = 95;
    pub const ImageGather: u32 = 96;
    pub const ImageDrefGather: u32 = 97;
    pub const ImageRead: u32 = 98;
    pub const ImageWrite: u32 = 99;
    pub const Image: u32 = 100;
    pub const ImageQueryFormat: u32 = 101;
    pub const ImageQueryOrder: u32 = 102;
    pub const ImageQuerySizeLod: u32 = 103;
    pub const ImageQuerySize: u32 = 104;
    pub const ImageQueryLod: u32 = 105;
    pub const ImageQueryLevels: u32 = 106;
    pub const ImageQuerySamples: u32 = 107;
    pub const ConvertFToU: u32 = 109;
    pub const ConvertFToS: u32 = 110;
    pub const ConvertSToF: u32 = 111;
    pub const ConvertUToF: u32 = 112;
    pub const UConvert: u32 = 113;
    pub const SConvert: u32 = 114;
    pub const FConvert: u32 = 115;
    pub const QuantizeToF16: u32 = 116;
    pub const ConvertPtrToU: u32 = 117;
    pub const SatConvertSToU: u32 = 118;
    pub const SatConvertUToS: u32 = 119;
    pub const ConvertUToPtr: u32 = 120;
    pub const PtrCastToGeneric: u32 = 121;
    pub const GenericCastToPtr: u32 = 122;
    pub const GenericCastToPtrExplicit: u32 = 123;
    pub const Bitcast: u32 = 124;
    pub const SNegate: u32 = 126;
    pub const FNegate: u32 = 127;
    pub const IAdd: u32 = 128;
    pub const FAdd: u32 = 129;
    pub const ISub: u32 = 130;
    pub const FSub: u32 = 131;
    pub const IMul: u32 = 132;
    pub const FMul: u32 = 133;
    pub const UDiv: u32 = 134;
    pub const SDiv: u32 = 135;
    pub const FDiv: u32 = 136;
    pub const UMod: u32 = 137;
    pub const SRem: u32 = 138;
    pub const SMod: u32 = 139;
    pub const FRem: u32 = 140;
    pub const FMod: u32 = 141;
    pub const VectorTimesScalar: u32 = 142;
    pub const MatrixTimesScalar: u32 = 143;
    pub const VectorTimesMatrix: u32 = 144;
    pub const MatrixTimesVector: u32 = 145;
    pub const MatrixTimesMatrix: u32 = 146;
    pub const OuterProduct: u32 = 147;
    pub const Dot: u32 = 148;
    pub const IAddCarry: u32 = 149;
    pub const ISubBorrow: u32 = 150;
    pub const UMulExtended: u32 = 151;
    pub const SMulExtended: u32 = 152;
    pub const Any: u32 = 154;
    pub const All: u32 = 155;
    pub const IsNan: u32 = 156;
    pub const IsInf: u32 = 157;
    pub const IsFinite: u32 = 158;
    pub const IsNormal: u32 = 159;
    pub const SignBitSet: u32 = 160;
    pub const LessOrGreater: u32 = 161;
    pub const Ordered: u32 = 162;
    pub const Unordered: u32 = 163;
    pub const LogicalEqual: u32 = 164;
    pub const LogicalNotEqual: u32 = 165;
    pub const LogicalOr: u32 = 166;
    pub const LogicalAnd: u32 = 167;
    pub const LogicalNot: u32 = 168;
    pub const Select: u32 = 169;
    pub const IEqual: u32 = 170;
    pub const INotEqual: u32 = 171;
    pub const UGreaterThan: u32 = 172;
    pub const SGreaterThan: u32 = 173;
    pub const UGreaterThanEqual: u32 = 174;
    pub const SGreaterThanEqual: u32 = 175;
    pub const ULessThan: u32 = 176;
    pub const SLessThan: u32 = 177;
    pub const ULessThanEqual: u32 = 178;
    pub const SLessThanEqual: u32 = 179;
    pub const FOrdEqual: u32 = 180;
    pub const FUnordEqual: u32 = 181;
    pub const FOrdNotEqual: u32 = 182;
    pub const FUnordNotEqual: u32 = 183;
    pub const FOrdLessThan: u32 = 184;
    pub const FUnordLessThan: u32 = 185;
    pub const FOrdGreaterThan: u32 = 186;
    pub const FUnordGreaterThan: u32 = 187;
    pub const FOrdLessThanEqual: u32 = 188;
    pub const FUnordLessThanEqual: u32 = 189;
    pub const FOrdGreaterThanEqual: u32 = 190;
    pub const FUnordGreaterThanEqual: u32 = 191;
    pub const ShiftRightLogical: u32 = 194;
    pub const ShiftRightArithmetic: u32 = 195;
    pub const ShiftLeftLogical: u32 = 196;
    pub const BitwiseOr: u32 = 197;
    pub const BitwiseXor: u32 = 198;
    pub const BitwiseAnd: u32 = 199;
    pub const Not: u32 = 200;
    pub const BitFieldInsert: u32 = 201;
    pub const BitFieldSExtract: u32 = 202;
    pub const BitFieldUExtract: u32 = 203;
    pub const BitReverse: u32 = 204;
    pub const BitCount: u32 = 205;
    pub const DPdx: u32 = 207;
    pub const DPdy: u32 = 208;
    pub const Fwidth: u32 = 209;
    pub const DPdxFine: u32 = 210;
    pub const DPdyFine: u32 = 211;
    pub const FwidthFine: u32 = 212;
    pub const DPdxCoarse: u32 = 213;
    pub const DPdyCoarse: u32 = 214;
    pub const FwidthCoarse: u32 = 215;
    pub const EmitVertex: u32 = 218;
    pub const EndPrimitive: u32 = 219;
    pub const EmitStreamVertex: u32 = 220;
    pub const EndStreamPrimitive: u32 = 221;
    pub const ControlBarrier: u32 = 224;
    pub const MemoryBarrier: u32 = 225;
    pub const AtomicLoad: u32 = 227;
    pub const AtomicStore: u32 = 228;
    pub const AtomicExchange: u32 = 229;
    pub const AtomicCompareExchange: u32 = 230;
    pub const AtomicCompareExchangeWeak: u32 = 231;
    pub const AtomicIIncrement: u32 = 232;
    pub const AtomicIDecrement: u32 = 233;
    pub const AtomicIAdd: u32 = 234;
    pub const AtomicISub: u32 = 235;
    pub const AtomicSMin: u32 = 236;
    pub const AtomicUMin: u32 = 237;
    pub const AtomicSMax: u32 = 238;
    pub const AtomicUMax: u32 = 239;
    pub const AtomicAnd: u32 = 240;
    pub const AtomicOr: u32 = 241;
    pub const AtomicXor: u32 = 242;
    pub const Phi: u32 = 245;
    pub const LoopMerge: u32 = 246;
    pub const SelectionMerge: u32 = 247;
    pub const Label: u32 = 248;
    pub const Branch: u32 = 249;
    pub const BranchConditional: u32 = 250;
    pub const Switch: u32 = 251;
    pub const Kill: u32 = 252;
    pub const Return: u32 = 253;
    pub const ReturnValue: u32 = 254;
    pub const Unreachable: u32 = 255;
    pub const LifetimeStart: u32 = 256;
    pub const LifetimeStop: u32 = 257;
    pub const GroupAsyncCopy: u32 = 259;
    pub const GroupWaitEvents: u32 = 260;
    pub const GroupAll: u32 = 261;
    pub const GroupAny: u32 = 262;
    pub const GroupBroadcast: u32 = 263;
    pub const GroupIAdd: u32 = 264;
    pub const GroupFAdd: u32 = 265;
    pub const GroupFMin: u32 = 266;
    pub const GroupUMin: u32 = 267;
    pub const GroupSMin: u32 = 268;
    pub const GroupFMax: u32 = 269;
    pub const GroupUMax: u32 = 270;
    pub const GroupSMax: u32 = 271;
    pub const ReadPipe: u32 = 274;
    pub const WritePipe: u32 = 275;
    pub const ReservedReadPipe: u32 = 276;
    pub const ReservedWritePipe: u32 = 277;
    pub const ReserveReadPipePackets: u32 = 278;
    pub const ReserveWritePipePackets: u32 = 279;
    pub const CommitReadPipe: u32 = 280;
    pub const CommitWritePipe: u32 = 281;
    pub const IsValidReserveId: u32 = 282;
    pub const GetNumPipePackets: u32 = 283;
    pub const GetMaxPipePackets: u32 = 284;
    pub const GroupReserveReadPipePackets: u32 = 285;
    pub const GroupReserveWritePipePackets: u32 = 286;
    pub const GroupCommitReadPipe: u32 = 287;
    pub const GroupCommitWritePipe: u32 = 288;
    pub const EnqueueMarker: u32 = 291;
    pub const EnqueueKernel: u32 = 292;
    pub const GetKernelNDrangeSubGroupCount: u32 = 293;
    pub const GetKernelNDrangeMaxSubGroupSize: u32 = 294;
    pub const GetKernelWorkGroupSize: u32 = 295;
    pub const GetKernelPreferredWorkGroupSizeMultiple: u32 = 296;
    pub const RetainEvent: u32 = 297;
    pub const ReleaseEvent: u32 = 298;
    pub const CreateUserEvent: u32 = 299;
    pub const IsValidEvent: u32 = 300;
    pub const SetUserEventStatus: u32 = 301;
    pub const CaptureEventProfilingInfo: u32 = 302;
    pub const GetDefaultQueue: u32 = 303;
    pub const BuildNDRange: u32 = 304;
    pub const ImageSparseSampleImplicitLod: u32 = 305;
    pub const ImageSparseSampleExplicitLod: u32 = 306;
    pub const ImageSparseSampleDrefImplicitLod: u32 = 307;
    pub const ImageSparseSampleDrefExplicitLod: u32 = 308;
    pub const ImageSparseSampleProjImplicitLod: u32 = 309;
    pub const ImageSparseSampleProjExplicitLod: u32 = 310;
    pub const ImageSparseSampleProjDrefImplicitLod: u32 = 311;
    pub const ImageSparseSampleProjDrefExplicitLod: u32 = 312;
    pub const ImageSparseFetch: u32 = 313;
    pub const ImageSparseGather: u32 = 314;
    pub const ImageSparseDrefGather: u32 = 315;
    pub const ImageSparseTexelsResident: u32 = 316;
    pub const NoLine: u32 = 317;
    pub const AtomicFlagTestAndSet: u32 = 318;
    pub const AtomicFlagClear: u32 = 319;
    pub const ImageSparseRead: u32 = 320;
    pub const SizeOf: u32 = 321;
    pub const TypePipeStorage: u32 = 322;
    pub const ConstantPipeStorage: u32 = 323;
    pub const CreatePipeFromPipeStorage: u32 = 324;
    pub const GetKernelLocalSizeForSubgroupCount: u32 = 325;
    pub const GetKernelMaxNumSubgroups: u32 = 326;
    pub const TypeNamedBarrier: u32 = 327;
    pub const NamedBarrierInitialize: u32 = 328;
    pub const MemoryNamedBarrier: u32 = 329;
    pub const ModuleProcessed: u32 = 330;
    pub const ExecutionModeId: u32 = 331;
    pub const DecorateId: u32 = 332;
    pub const GroupNonUniformElect: u32 = 333;
    pub const GroupNonUniformAll: u32 = 334;
    pub const GroupNonUniformAny: u32 = 335;
    pub const GroupNonUniformAllEqual: u32 = 336;
    pub const GroupNonUniformBroadcast: u32 = 337;
    pub const GroupNonUniformBroadcastFirst: u32 = 338;
    pub const GroupNonUniformBallot: u32 = 339;
    pub const GroupNonUniformInverseBallot: u32 = 340;
    pub const GroupNonUniformBallotBitExtract: u32 = 341;
    pub const GroupNonUniformBallotBitCount: u32 = 342;
    pub const GroupNonUniformBallotFindLSB: u32 = 343;
    pub const GroupNonUniformBallotFindMSB: u32 = 344;
    pub const GroupNonUniformShuffle: u32 = 345;
    pub const GroupNonUniformShuffleXor: u32 = 346;
    pub const GroupNonUniformShuffleUp: u32 = 347;
    pub const GroupNonUniformShuffleDown: u32 = 348;
    pub const GroupNonUniformIAdd: u32 = 349;
    pub const GroupNonUniformFAdd: u32 = 350;
    pub const GroupNonUniformIMul: u32 = 351;
    pub const GroupNonUniformFMul: u32 = 352;
    pub const GroupNonUniformSMin: u32 = 353;
    pub const GroupNonUniformUMin: u32 = 354;
    pub const GroupNonUniformFMin: u32 = 355;
    pub const GroupNonUniformSMax: u32 = 356;
    pub const GroupNonUniformUMax: u32 = 357;
    pub const GroupNonUniformFMax: u32 = 358;
    pub const GroupNonUniformBitwiseAnd: u32 = 359;
    pub const GroupNonUniformBitwiseOr: u32 = 360;
    pub const GroupNonUniformBitwiseXor: u32 = 361;
    pub const GroupNonUniformLogicalAnd: u32 = 362;
    pub const GroupNonUniformLogicalOr: u32 = 363;
    pub const GroupNonUniformLogicalXor: u32 = 364;
    pub const GroupNonUniformQuadBroadcast: u32 = 365;
    pub const GroupNonUniformQuadSwap: u32 = 366;
    pub const CopyLogical: u32 = 400;
    pub const PtrEqual: u32 = 401;
    pub const PtrNotEqual: u32 = 402;
    pub const PtrDiff: u32 = 403;
    pub const ColorAttachmentReadEXT: u32 = 4160;
    pub const DepthAttachmentReadEXT: u32 = 4161;
    pub const StencilAttachmentReadEXT: u32 = 4162;
    pub const TypeTensorARM: u32 = 4163;
    pub const TensorReadARM: u32 = 4164;
    pub const TensorWriteARM: u32 = 4165;
    pub const TensorQuerySizeARM: u32 = 4166;
    pub const GraphConstantARM: u32 = 4181;
    pub const GraphEntryPointARM: u32 = 4182;
    pub const GraphARM: u32 = 4183;
    pub const GraphInputARM: u32 = 4184;
    pub const GraphSetOutputARM: u32 = 4185;
    pub const GraphEndARM: u32 = 4186;
    pub const TypeGraphARM: u32 = 4190;
    pub const TerminateInvocation: u32 = 4416;
    pub const TypeUntypedPointerKHR: u32 = 4417;
    pub const UntypedVariableKHR: u32 = 4418;
    pub const UntypedAccessChainKHR: u32 = 4419;
    pub const UntypedInBoundsAccessChainKHR: u32 = 4420;
    pub const SubgroupBallotKHR: u32 = 4421;
    pub const SubgroupFirstInvocationKHR: u32 = 4422;
    pub const UntypedPtrAccessChainKHR: u32 = 4423;
    pub const UntypedInBoundsPtrAccessChainKHR: u32 = 4424;
    pub const UntypedArrayLengthKHR: u32 = 4425;
    pub const UntypedPrefetchKHR: u32 = 4426;
    pub const FmaKHR: u32 = 4427;
    pub const SubgroupAllKHR: u32 = 4428;
    pub const SubgroupAnyKHR: u32 = 4429;
    pub const SubgroupAllEqualKHR: u32 = 4430;
    pub const GroupNonUniformRotateKHR: u32 = 4431;
    pub const SubgroupReadInvocationKHR: u32 = 4432;
    pub const ExtInstWithForwardRefsKHR: u32 = 4433;
    pub const UntypedGroupAsyncCopyKHR: u32 = 4434;
    pub const TraceRayKHR: u32 = 4445;
    pub const ExecuteCallableKHR: u32 = 4446;
    pub const ConvertUToAccelerationStructureKHR: u32 = 4447;
    pub const IgnoreIntersectionKHR: u32 = 4448;
    pub const TerminateRayKHR: u32 = 4449;
    pub const SDot: u32 = 4450;
    pub const UDot: u32 = 4451;
    pub const SUDot: u32 = 4452;
    pub const SDotAccSat: u32 = 4453;
    pub const UDotAccSat: u32 = 4454;
    pub const SUDotAccSat: u32 = 4455;
    pub const TypeCooperativeMatrixKHR: u32 = 4456;
    pub const CooperativeMatrixLoadKHR: u32 = 4457;
    pub const CooperativeMatrixStoreKHR: u32 = 4458;
    pub const CooperativeMatrixMulAddKHR: u32 = 4459;
    pub const CooperativeMatrixLengthKHR: u32 = 4460;
    pub const ConstantCompositeReplicateEXT: u32 = 4461;
    pub const SpecConstantCompositeReplicateEXT: u32 = 4462;
    pub const CompositeConstructReplicateEXT: u32 = 4463;
    pub const TypeRayQueryKHR: u32 = 4472;
    pub const RayQueryInitializeKHR: u32 = 4473;
    pub const RayQueryTerminateKHR: u32 = 4474;
    pub const RayQueryGenerateIntersectionKHR: u32 = 4475;
    pub const RayQueryConfirmIntersectionKHR: u32 = 4476;
    pub const RayQueryProceedKHR: u32 = 4477;
    pub const RayQueryGetIntersectionTypeKHR: u32 = 4479;
    pub const ImageSampleWeightedQCOM: u32 = 4480;
    pub const ImageBoxFilterQCOM: u32 = 4481;
    pub const ImageBlockMatchSSDQCOM: u32 = 4482;
    pub const ImageBlockMatchSADQCOM: u32 = 4483;
    pub const BitCastArrayQCOM: u32 = 4497;
    pub const ImageBlockMatchWindowSSDQCOM: u32 = 4500;
    pub const ImageBlockMatchWindowSADQCOM: u32 = 4501;
    pub const ImageBlockMatchGatherSSDQCOM: u32 = 4502;
    pub const ImageBlockMatchGatherSADQCOM: u32 = 4503;
    pub const CompositeConstructCoopMatQCOM: u32 = 4540;
    pub const CompositeExtractCoopMatQCOM: u32 = 4541;
    pub const ExtractSubArrayQCOM: u32 = 4542;
    pub const GroupIAddNonUniformAMD: u32 = 5000;
    pub const GroupFAddNonUniformAMD: u32 = 5001;
    pub const GroupFMinNonUniformAMD: u32 = 5002;
    pub const GroupUMinNonUniformAMD: u32 = 5003;
    pub const GroupSMinNonUniformAMD: u32 = 5004;
    pub const GroupFMaxNonUniformAMD: u32 = 5005;
    pub const GroupUMaxNonUniformAMD: u32 = 5006;
    pub const GroupSMaxNonUniformAMD: u32 = 5007;
    pub const FragmentMaskFetchAMD: u32 = 5011;
    pub const FragmentFetchAMD: u32 = 5012;
    pub const ReadClockKHR: u32 = 5056;
    pub const AllocateNodePayloadsAMDX: u32 = 5074;
    pub const EnqueueNodePayloadsAMDX: u32 = 5075;
    pub const TypeNodePayloadArrayAMDX: u32 = 5076;
    pub const FinishWritingNodePayloadAMDX: u32 = 5078;
    pub const NodePayloadArrayLengthAMDX: u32 = 5090;
    pub const IsNodePayloadValidAMDX: u32 = 5101;
    pub const ConstantStringAMDX: u32 = 5103;
    pub const SpecConstantStringAMDX: u32 = 5104;
    pub const GroupNonUniformQuadAllKHR: u32 = 5110;
    pub const GroupNonUniformQuadAnyKHR: u32 = 5111;
    pub const TypeBufferEXT: u32 = 5115;
    pub const BufferPointerEXT: u32 = 5119;
    pub const AbortKHR: u32 = 5121;
    pub const UntypedImageTexelPointerEXT: u32 = 5126;
    pub const MemberDecorateIdEXT: u32 = 5127;
    pub const ConstantSizeOfEXT: u32 = 5129;
    pub const ConstantDataKHR: u32 = 5147;
    pub const SpecConstantDataKHR: u32 = 5148;
    pub const PoisonKHR: u32 = 5158;
    pub const FreezeKHR: u32 = 5159;
    pub const HitObjectRecordHitMotionNV: u32 = 5249;
    pub const HitObjectRecordHitWithIndexMotionNV: u32 = 5250;
    pub const HitObjectRecordMissMotionNV: u32 = 5251;
    pub const HitObjectGetWorldToObjectNV: u32 = 5252;
    pub const HitObjectGetObjectToWorldNV: u32 = 5253;
    pub const HitObjectGetObjectRayDirectionNV: u32 = 5254;
    pub const HitObjectGetObjectRayOriginNV: u32 = 5255;
    pub const HitObjectTraceRayMotionNV: u32 = 5256;
    pub const HitObjectGetShaderRecordBufferHandleNV: u32 = 5257;
    pub const HitObjectGetShaderBindingTableRecordIndexNV: u32 = 5258;
    pub const HitObjectRecordEmptyNV: u32 = 5259;
    pub const HitObjectTraceRayNV: u32 = 5260;
    pub const HitObjectRecordHitNV: u32 = 5261;
    pub const HitObjectRecordHitWithIndexNV: u32 = 5262;
    pub const HitObjectRecordMissNV: u32 = 5263;
    pub const HitObjectExecuteShaderNV: u32 = 5264;
    pub const HitObjectGetCurrentTimeNV: u32 = 5265;
    pub const HitObjectGetAttributesNV: u32 = 5266;
    pub const HitObjectGetHitKindNV: u32 = 5267;
    pub const HitObjectGetPrimitiveIndexNV: u32 = 5268;
    pub const HitObjectGetGeometryIndexNV: u32 = 5269;
    pub const HitObjectGetInstanceIdNV: u32 = 5270;
    pub const HitObjectGetInstanceCustomIndexNV: u32 = 5271;
    pub const HitObjectGetWorldRayDirectionNV: u32 = 5272;
    pub const HitObjectGetWorldRayOriginNV: u32 = 5273;
    pub const HitObjectGetRayTMaxNV: u32 = 5274;
    pub const HitObjectGetRayTMinNV: u32 = 5275;
    pub const HitObjectIsEmptyNV: u32 = 5276;
    pub const HitObjectIsHitNV: u32 = 5277;
    pub const HitObjectIsMissNV: u32 = 5278;
    pub const ReorderThreadWithHitObjectNV: u32 = 5279;
    pub const ReorderThreadWithHintNV: u32 = 5280;
    pub const TypeHitObjectNV: u32 = 5281;
    pub const ImageSampleFootprintNV: u32 = 5283;
    pub const TypeVectorIdEXT: u32 = 5288;
    pub const CooperativeVectorMatrixMulNV: u32 = 5289;
    pub const CooperativeVectorOuterProductAccumulateNV: u32 = 5290;
    pub const CooperativeVectorReduceSumAccumulateNV: u32 = 5291;
    pub const CooperativeVectorMatrixMulAddNV: u32 = 5292;
    pub const CooperativeMatrixConvertNV: u32 = 5293;
    pub const EmitMeshTasksEXT: u32 = 5294;
    pub const SetMeshOutputsEXT: u32 = 5295;
    pub const GroupNonUniformPartitionEXT: u32 = 5296;
    pub const WritePackedPrimitiveIndices4x8NV: u32 = 5299;
    pub const FetchMicroTriangleVertexPositionNV: u32 = 5300;
    pub const FetchMicroTriangleVertexBarycentricNV: u32 = 5301;
    pub const CooperativeVectorLoadNV: u32 = 5302;
    pub const CooperativeVectorStoreNV: u32 = 5303;
    pub const HitObjectRecordFromQueryEXT: u32 = 5304;
    pub const HitObjectRecordMissEXT: u32 = 5305;
    pub const HitObjectRecordMissMotionEXT: u32 = 5306;
    pub const HitObjectGetIntersectionTriangleVertexPositionsEXT: u32 = 5307;
    pub const HitObjectGetRayFlagsEXT: u32 = 5308;
    pub const HitObjectSetShaderBindingTableRecordIndexEXT: u32 = 5309;
    pub const HitObjectReorderExecuteShaderEXT: u32 = 5310;
    pub const HitObjectTraceReorderExecuteEXT: u32 = 5311;
    pub const HitObjectTraceMotionReorderExecuteEXT: u32 = 5312;
    pub const TypeHitObjectEXT: u32 = 5313;
    pub const ReorderThreadWithHintEXT: u32 = 5314;
    pub const ReorderThreadWithHitObjectEXT: u32 = 5315;
    pub const HitObjectTraceRayEXT: u32 = 5316;
    pub const HitObjectTraceRayMotionEXT: u32 = 5317;
    pub const HitObjectRecordEmptyEXT: u32 = 5318;
    pub const HitObjectExecuteShaderEXT: u32 = 5319;
    pub const HitObjectGetCurrentTimeEXT: u32 = 5320;
    pub const HitObjectGetAttributesEXT: u32 = 5321;
    pub const HitObjectGetHitKindEXT: u32 = 5322;
    pub const HitObjectGetPrimitiveIndexEXT: u32 = 5323;
    pub const HitObjectGetGeometryIndexEXT: u32 = 5324;
    pub const HitObjectGetInstanceIdEXT: u32 = 5325;
    pub const HitObjectGetInstanceCustomIndexEXT: u32 = 5326;
    pub const HitObjectGetObjectRayOriginEXT: u32 = 5327;
    pub const HitObjectGetObjectRayDirectionEXT: u32 = 5328;
    pub const HitObjectGetWorldRayDirectionEXT: u32 = 5329;
    pub const HitObjectGetWorldRayOriginEXT: u32 = 5330;
    pub const HitObjectGetObjectToWorldEXT: u32 = 5331;
    pub const HitObjectGetWorldToObjectEXT: u32 = 5332;
    pub const HitObjectGetRayTMaxEXT: u32 = 5333;
    pub const ReportIntersectionKHR: u32 = 5334;
    pub const IgnoreIntersectionNV: u32 = 5335;
    pub const TerminateRayNV: u32 = 5336;
    pub const TraceNV: u32 = 5337;
    pub const TraceMotionNV: u32 = 5338;
    pub const TraceRayMotionNV: u32 = 5339;
    pub const RayQueryGetIntersectionTriangleVertexPositionsKHR: u32 = 5340;
    pub const TypeAccelerationStructureKHR: u32 = 5341;
    pub const ExecuteCallableNV: u32 = 5344;
    pub const RayQueryGetIntersectionClusterIdNV: u32 = 5345;
    pub const HitObjectGetClusterIdNV: u32 = 5346;
    pub const HitObjectGetRayTMinEXT: u32 = 5347;
    pub const HitObjectGetShaderBindingTableRecordIndexEXT: u32 = 5348;
    pub const HitObjectGetShaderRecordBufferHandleEXT: u32 = 5349;
    pub const HitObjectIsEmptyEXT: u32 = 5350;
    pub const HitObjectIsHitEXT: u32 = 5351;
    pub const HitObjectIsMissEXT: u32 = 5352;
    pub const TypeCooperativeMatrixNV: u32 = 5358;
    pub const CooperativeMatrixLoadNV: u32 = 5359;
    pub const CooperativeMatrixStoreNV: u32 = 5360;
    pub const CooperativeMatrixMulAddNV: u32 = 5361;
    pub const CooperativeMatrixLengthNV: u32 = 5362;
    pub const BeginInvocationInterlockEXT: u32 = 5364;
    pub const EndInvocationInterlockEXT: u32 = 5365;
    pub const CooperativeMatrixReduceNV: u32 = 5366;
    pub const CooperativeMatrixLoadTensorNV: u32 = 5367;
    pub const CooperativeMatrixStoreTensorNV: u32 = 5368;
    pub const CooperativeMatrixPerElementOpNV: u32 = 5369;
    pub const TypeTensorLayoutNV: u32 = 5370;
    pub const TypeTensorViewNV: u32 = 5371;
    pub const CreateTensorLayoutNV: u32 = 5372;
    pub const TensorLayoutSetDimensionNV: u32 = 5373;
    pub const TensorLayoutSetStrideNV: u32 = 5374;
    pub const TensorLayoutSliceNV: u32 = 5375;
    pub const TensorLayoutSetClampValueNV: u32 = 5376;
    pub const CreateTensorViewNV: u32 = 5377;
    pub const TensorViewSetDimensionNV: u32 = 5378;
    pub const TensorViewSetStrideNV: u32 = 5379;
    pub const DemoteToHelperInvocation: u32 = 5380;
    pub const IsHelperInvocationEXT: u32 = 5381;
    pub const TensorViewSetClipNV: u32 = 5382;
    pub const TensorLayoutSetBlockSizeNV: u32 = 5384;
    pub const CooperativeMatrixTransposeNV: u32 = 5390;
    pub const ConvertUToImageNV: u32 = 5391;
    pub const ConvertUToSamplerNV: u32 = 5392;
    pub const ConvertImageToUNV: u32 = 5393;
    pub const ConvertSamplerToUNV: u32 = 5394;
    pub const ConvertUToSampledImageNV: u32 = 5395;
    pub const ConvertSampledImageToUNV: u32 = 5396;
    pub const SamplerImageAddressingModeNV: u32 = 5397;
    pub const RawAccessChainNV: u32 = 5398;
    pub const RayQueryGetIntersectionSpherePositionNV: u32 = 5427;
    pub const RayQueryGetIntersectionSphereRadiusNV: u32 = 5428;
    pub const RayQueryGetIntersectionLSSPositionsNV: u32 = 5429;
    pub const RayQueryGetIntersectionLSSRadiiNV: u32 = 5430;
    pub const RayQueryGetIntersectionLSSHitValueNV: u32 = 5431;
    pub const HitObjectGetSpherePositionNV: u32 = 5432;
    pub const HitObjectGetSphereRadiusNV: u32 = 5433;
    pub const HitObjectGetLSSPositionsNV: u32 = 5434;
    pub const HitObjectGetLSSRadiiNV: u32 = 5435;
    pub const HitObjectIsSphereHitNV: u32 = 5436;
    pub const HitObjectIsLSSHitNV: u32 = 5437;
    pub const RayQueryIsSphereHitNV: u32 = 5438;
    pub const RayQueryIsLSSHitNV: u32 = 5439;
    pub const SubgroupShuffleINTEL: u32 = 5571;
    pub const SubgroupShuffleDownINTEL: u32 = 5572;
    pub const SubgroupShuffleUpINTEL: u32 = 5573;
    pub const SubgroupShuffleXorINTEL: u32 = 5574;
    pub const SubgroupBlockReadINTEL: u32 = 5575;
    pub const SubgroupBlockWriteINTEL: u32 = 5576;
    pub const SubgroupImageBlockReadINTEL: u32 = 5577;
    pub const SubgroupImageBlockWriteINTEL: u32 = 5578;
    pub const SubgroupImageMediaBlockReadINTEL: u32 = 5580;
    pub const SubgroupImageMediaBlockWriteINTEL: u32 = 5581;
    pub const UCountLeadingZerosINTEL: u32 = 5585;
    pub const UCountTrailingZerosINTEL: u32 = 5586;
    pub const AbsISubINTEL: u32 = 5587;
    pub const AbsUSubINTEL: u32 = 5588;
    pub const IAddSatINTEL: u32 = 5589;
    pub const UAddSatINTEL: u32 = 5590;
    pub const IAverageINTEL: u32 = 5591;
    pub const UAverageINTEL: u32 = 5592;
    pub const IAverageRoundedINTEL: u32 = 5593;
    pub const UAverageRoundedINTEL: u32 = 5594;
    pub const ISubSatINTEL: u32 = 5595;
    pub const USubSatINTEL: u32 = 5596;
    pub const IMul32x16INTEL: u32 = 5597;
    pub const UMul32x16INTEL: u32 = 5598;
    pub const ConstantFunctionPointerINTEL: u32 = 5600;
    pub const FunctionPointerCallINTEL: u32 = 5601;
    pub const AsmTargetINTEL: u32 = 5609;
    pub const AsmINTEL: u32 = 5610;
    pub const AsmCallINTEL: u32 = 5611;
    pub const AtomicFMinEXT: u32 = 5614;
    pub const AtomicFMaxEXT: u32 = 5615;
    pub const AssumeTrueKHR: u32 = 5630;
    pub const ExpectKHR: u32 = 5631;
    pub const DecorateString: u32 = 5632;
    pub const MemberDecorateString: u32 = 5633;
    pub const VmeImageINTEL: u32 = 5699;
    pub const TypeVmeImageINTEL: u32 = 5700;
    pub const TypeAvcImePayloadINTEL: u32 = 5701;
    pub const TypeAvcRefPayloadINTEL: u32 = 5702;
    pub const TypeAvcSicPayloadINTEL: u32 = 5703;
    pub const TypeAvcMcePayloadINTEL: u32 = 5704;
    pub const TypeAvcMceResultINTEL: u32 = 5705;
    pub const TypeAvcImeResultINTEL: u32 = 5706;
    pub const TypeAvcImeResultSingleReferenceStreamoutINTEL: u32 = 5707;
    pub const TypeAvcImeResultDualReferenceStreamoutINTEL: u32 = 5708;
    pub const TypeAvcImeSingleReferenceStreaminINTEL: u32 = 5709;
    pub const TypeAvcImeDualReferenceStreaminINTEL: u32 = 5710;
    pub const TypeAvcRefResultINTEL: u32 = 5711;
    pub const TypeAvcSicResultINTEL: u32 = 5712;
    pub const SubgroupAvcMceGetDefaultInterBaseMultiReferencePenaltyINTEL: u32 = 5713;
    pub const SubgroupAvcMceSetInterBaseMultiReferencePenaltyINTEL: u32 = 5714;
    pub const SubgroupAvcMceGetDefaultInterShapePenaltyINTEL: u32 = 5715;
    pub const SubgroupAvcMceSetInterShapePenaltyINTEL: u32 = 5716;
    pub const SubgroupAvcMceGetDefaultInterDirectionPenaltyINTEL: u32 = 5717;
    pub const SubgroupAvcMceSetInterDirectionPenaltyINTEL: u32 = 5718;
    pub const SubgroupAvcMceGetDefaultIntraLumaShapePenaltyINTEL: u32 = 5719;
    pub const SubgroupAvcMceGetDefaultInterMotionVectorCostTableINTEL: u32 = 5720;
    pub const SubgroupAvcMceGetDefaultHighPenaltyCostTableINTEL: u32 = 5721;
    pub const SubgroupAvcMceGetDefaultMediumPenaltyCostTableINTEL: u32 = 5722;
    pub const SubgroupAvcMceGetDefaultLowPenaltyCostTableINTEL: u32 = 5723;
    pub const SubgroupAvcMceSetMotionVectorCostFunctionINTEL: u32 = 5724;
    pub const SubgroupAvcMceGetDefaultIntraLumaModePenaltyINTEL: u32 = 5725;
    pub const SubgroupAvcMceGetDefaultNonDcLumaIntraPenaltyINTEL: u32 = 5726;
    pub const SubgroupAvcMceGetDefaultIntraChromaModeBasePenaltyINTEL: u32 = 5727;
    pub const SubgroupAvcMceSetAcOnlyHaarINTEL: u32 = 5728;
    pub const SubgroupAvcMceSetSourceInterlacedFieldPolarityINTEL: u32 = 5729;
    pub const SubgroupAvcMceSetSingleReferenceInterlacedFieldPolarityINTEL: u32 = 5730;
    pub const SubgroupAvcMceSetDualReferenceInterlacedFieldPolaritiesINTEL: u32 = 5731;
    pub const SubgroupAvcMceConvertToImePayloadINTEL: u32 = 5732;
    pub const SubgroupAvcMceConvertToImeResultINTEL: u32 = 5733;
    pub const SubgroupAvcMceConvertToRefPayloadINTEL: u32 = 5734;
    pub const SubgroupAvcMceConvertToRefResultINTEL: u32 = 5735;
    pub const SubgroupAvcMceConvertToSicPayloadINTEL: u32 = 5736;
    pub const SubgroupAvcMceConvertToSicResultINTEL: u32 = 5737;
    pub const SubgroupAvcMceGetMotionVectorsINTEL: u32 = 5738;
    pub const SubgroupAvcMceGetInterDistortionsINTEL: u32 = 5739;
    pub const SubgroupAvcMceGetBestInterDistortionsINTEL: u32 = 5740;
    pub const SubgroupAvcMceGetInterMajorShapeINTEL: u32 = 5741;
    pub const SubgroupAvcMceGetInterMinorShapeINTEL: u32 = 5742;
    pub const SubgroupAvcMceGetInterDirectionsINTEL: u32 = 5743;
    pub const SubgroupAvcMceGetInterMotionVectorCountINTEL: u32 = 5744;
    pub const SubgroupAvcMceGetInterReferenceIdsINTEL: u32 = 5745;
    pub const SubgroupAvcMceGetInterReferenceInterlacedFieldPolaritiesINTEL: u32 = 5746;
    pub const SubgroupAvcImeInitializeINTEL: u32 = 5747;
    pub const SubgroupAvcImeSetSingleReferenceINTEL: u32 = 5748;
    pub const SubgroupAvcImeSetDualReferenceINTEL: u32 = 5749;
    pub const SubgroupAvcImeRefWindowSizeINTEL: u32 = 5750;
    pub const SubgroupAvcImeAdjustRefOffsetINTEL: u32 = 5751;
    pub const SubgroupAvcImeConvertToMcePayloadINTEL: u32 = 5752;
    pub const SubgroupAvcImeSetMaxMotionVectorCountINTEL: u32 = 5753;
    pub const SubgroupAvcImeSetUnidirectionalMixDisableINTEL: u32 = 5754;
    pub const SubgroupAvcImeSetEarlySearchTerminationThresholdINTEL: u32 = 5755;
    pub const SubgroupAvcImeSetWeightedSadINTEL: u32 = 5756;
    pub const SubgroupAvcImeEvaluateWithSingleReferenceINTEL: u32 = 5757;
    pub const SubgroupAvcImeEvaluateWithDualReferenceINTEL: u32 = 5758;
    pub const SubgroupAvcImeEvaluateWithSingleReferenceStreaminINTEL: u32 = 5759;
    pub const SubgroupAvcImeEvaluateWithDualReferenceStreaminINTEL: u32 = 5760;
    pub const SubgroupAvcImeEvaluateWithSingleReferenceStreamoutINTEL: u32 = 5761;
    pub const SubgroupAvcImeEvaluateWithDualReferenceStreamoutINTEL: u32 = 5762;
    pub const SubgroupAvcImeEvaluateWithSingleReferenceStreaminoutINTEL: u32 = 5763;
    pub const SubgroupAvcImeEvaluateWithDualReferenceStreaminoutINTEL: u32 = 5764;
    pub const SubgroupAvcImeConvertToMceResultINTEL: u32 = 5765;
    pub const SubgroupAvcImeGetSingleReferenceStreaminINTEL: u32 = 5766;
    pub const SubgroupAvcImeGetDualReferenceStreaminINTEL: u32 = 5767;
    pub const SubgroupAvcImeStripSingleReferenceStreamoutINTEL: u32 = 5768;
    pub const SubgroupAvcImeStripDualReferenceStreamoutINTEL: u32 = 5769;
    pub const SubgroupAvcImeGetStreamoutSingleReferenceMajorShapeMotionVectorsINTEL: u32 = 5770;
    pub const SubgroupAvcImeGetStreamoutSingleReferenceMajorShapeDistortionsINTEL: u32 = 5771;
    pub const SubgroupAvcImeGetStreamoutSingleReferenceMajorShapeReferenceIdsINTEL: u32 = 5772;
    pub const SubgroupAvcImeGetStreamoutDualReferenceMajorShapeMotionVectorsINTEL: u32 = 5773;
    pub const SubgroupAvcImeGetStreamoutDualReferenceMajorShapeDistortionsINTEL: u32 = 5774;
    pub const SubgroupAvcImeGetStreamoutDualReferenceMajorShapeReferenceIdsINTEL: u32 = 5775;
    pub const SubgroupAvcImeGetBorderReachedINTEL: u32 = 5776;
    pub const SubgroupAvcImeGetTruncatedSearchIndicationINTEL: u32 = 5777;
    pub const SubgroupAvcImeGetUnidirectionalEarlySearchTerminationINTEL: u32 = 5778;
    pub const SubgroupAvcImeGetWeightingPatternMinimumMotionVectorINTEL: u32 = 5779;
    pub const SubgroupAvcImeGetWeightingPatternMinimumDistortionINTEL: u32 = 5780;
    pub const SubgroupAvcFmeInitializeINTEL: u32 = 5781;
    pub const SubgroupAvcBmeInitializeINTEL: u32 = 5782;
    pub const SubgroupAvcRefConvertToMcePayloadINTEL: u32 = 5783;
    pub const SubgroupAvcRefSetBidirectionalMixDisableINTEL: u32 = 5784;
    pub const SubgroupAvcRefSetBilinearFilterEnableINTEL: u32 = 5785;
    pub const SubgroupAvcRefEvaluateWithSingleReferenceINTEL: u32 = 5786;
    pub const SubgroupAvcRefEvaluateWithDualReferenceINTEL: u32 = 5787;
    pub const SubgroupAvcRefEvaluateWithMultiReferenceINTEL: u32 = 5788;
    pub const SubgroupAvcRefEvaluateWithMultiReferenceInterlacedINTEL: u32 = 5789;
    pub const SubgroupAvcRefConvertToMceResultINTEL: u32 = 5790;
    pub const SubgroupAvcSicInitializeINTEL: u32 = 5791;
    pub const SubgroupAvcSicConfigureSkcINTEL: u32 = 5792;
    pub const SubgroupAvcSicConfigureIpeLumaINTEL: u32 = 5793;
    pub const SubgroupAvcSicConfigureIpeLumaChromaINTEL: u32 = 5794;
    pub const SubgroupAvcSicGetMotionVectorMaskINTEL: u32 = 5795;
    pub const SubgroupAvcSicConvertToMcePayloadINTEL: u32 = 5796;
    pub const SubgroupAvcSicSetIntraLumaShapePenaltyINTEL: u32 = 5797;
    pub const SubgroupAvcSicSetIntraLumaModeCostFunctionINTEL: u32 = 5798;
    pub const SubgroupAvcSicSetIntraChromaModeCostFunctionINTEL: u32 = 5799;
    pub const SubgroupAvcSicSetBilinearFilterEnableINTEL: u32 = 5800;
    pub const SubgroupAvcSicSetSkcForwardTransformEnableINTEL: u32 = 5801;
    pub const SubgroupAvcSicSetBlockBasedRawSkipSadINTEL: u32 = 5802;
    pub const SubgroupAvcSicEvaluateIpeINTEL: u32 = 5803;
    pub const SubgroupAvcSicEvaluateWithSingleReferenceINTEL: u32 = 5804;
    pub const SubgroupAvcSicEvaluateWithDualReferenceINTEL: u32 = 5805;
    pub const SubgroupAvcSicEvaluateWithMultiReferenceINTEL: u32 = 5806;
    pub const SubgroupAvcSicEvaluateWithMultiReferenceInterlacedINTEL: u32 = 5807;
    pub const SubgroupAvcSicConvertToMceResultINTEL: u32 = 5808;
    pub const SubgroupAvcSicGetIpeLumaShapeINTEL: u32 = 5809;
    pub const SubgroupAvcSicGetBestIpeLumaDistortionINTEL: u32 = 5810;
    pub const SubgroupAvcSicGetBestIpeChromaDistortionINTEL: u32 = 5811;
    pub const SubgroupAvcSicGetPackedIpeLumaModesINTEL: u32 = 5812;
    pub const SubgroupAvcSicGetIpeChromaModeINTEL: u32 = 5813;
    pub const SubgroupAvcSicGetPackedSkcLumaCountThresholdINTEL: u32 = 5814;
    pub const SubgroupAvcSicGetPackedSkcLumaSumThresholdINTEL: u32 = 5815;
    pub const SubgroupAvcSicGetInterRawSadsINTEL: u32 = 5816;
    pub const VariableLengthArrayINTEL: u32 = 5818;
    pub const SaveMemoryINTEL: u32 = 5819;
    pub const RestoreMemoryINTEL: u32 = 5820;
    pub const ArbitraryFloatSinCosPiALTERA: u32 = 5840;
    pub const ArbitraryFloatCastALTERA: u32 = 5841;
    pub const ArbitraryFloatCastFromIntALTERA: u32 = 5842;
    pub const ArbitraryFloatCastToIntALTERA: u32 = 5843;
    pub const ArbitraryFloatAddALTERA: u32 = 5846;
    pub const ArbitraryFloatSubALTERA: u32 = 5847;
    pub const ArbitraryFloatMulALTERA: u32 = 5848;
    pub const ArbitraryFloatDivALTERA: u32 = 5849;
    pub const ArbitraryFloatGTALTERA: u32 = 5850;
    pub const ArbitraryFloatGEALTERA: u32 = 5851;
    pub const ArbitraryFloatLTALTERA: u32 = 5852;
    pub const ArbitraryFloatLEALTERA: u32 = 5853;
    pub const ArbitraryFloatEQALTERA: u32 = 5854;
    pub const ArbitraryFloatRecipALTERA: u32 = 5855;
    pub const ArbitraryFloatRSqrtALTERA: u32 = 5856;
    pub const ArbitraryFloatCbrtALTERA: u32 = 5857;
    pub const ArbitraryFloatHypotALTERA: u32 = 5858;
    pub const ArbitraryFloatSqrtALTERA: u32 = 5859;
    pub const ArbitraryFloatLogINTEL: u32 = 5860;
    pub const ArbitraryFloatLog2INTEL: u32 = 5861;
    pub const ArbitraryFloatLog10INTEL: u32 = 5862;
    pub const ArbitraryFloatLog1pINTEL: u32 = 5863;
    pub const ArbitraryFloatExpINTEL: u32 = 5864;
    pub const ArbitraryFloatExp2INTEL: u32 = 5865;
    pub const ArbitraryFloatExp10INTEL: u32 = 5866;
    pub const ArbitraryFloatExpm1INTEL: u32 = 5867;
    pub const ArbitraryFloatSinINTEL: u32 = 5868;
    pub const ArbitraryFloatCosINTEL: u32 = 5869;
    pub const ArbitraryFloatSinCosINTEL: u32 = 5870;
    pub const ArbitraryFloatSinPiINTEL: u32 = 5871;
    pub const ArbitraryFloatCosPiINTEL: u32 = 5872;
    pub const ArbitraryFloatASinINTEL: u32 = 5873;
    pub const ArbitraryFloatASinPiINTEL: u32 = 5874;
    pub const ArbitraryFloatACosINTEL: u32 = 5875;
    pub const ArbitraryFloatACosPiINTEL: u32 = 5876;
    pub const ArbitraryFloatATanINTEL: u32 = 5877;
    pub const ArbitraryFloatATanPiINTEL: u32 = 5878;
    pub const ArbitraryFloatATan2INTEL: u32 = 5879;
    pub const ArbitraryFloatPowINTEL: u32 = 5880;
    pub const ArbitraryFloatPowRINTEL: u32 = 5881;
    pub const ArbitraryFloatPowNINTEL: u32 = 5882;
    pub const LoopControlINTEL: u32 = 5887;
    pub const AliasDomainDeclINTEL: u32 = 5911;
    pub const AliasScopeDeclINTEL: u32 = 5912;
    pub const AliasScopeListDeclINTEL: u32 = 5913;
    pub const FixedSqrtALTERA: u32 = 5923;
    pub const FixedRecipALTERA: u32 = 5924;
    pub const FixedRsqrtALTERA: u32 = 5925;
    pub const FixedSinALTERA: u32 = 5926;
    pub const FixedCosALTERA: u32 = 5927;
    pub const FixedSinCosALTERA: u32 = 5928;
    pub const FixedSinPiALTERA: u32 = 5929;
    pub const FixedCosPiALTERA: u32 = 5930;
    pub const FixedSinCosPiALTERA: u32 = 5931;
    pub const FixedLogALTERA: u32 = 5932;
    pub const FixedExpALTERA: u32 = 5933;
    pub const PtrCastToCrossWorkgroupALTERA: u32 = 5934;
    pub const CrossWorkgroupCastToPtrALTERA: u32 = 5938;
    pub const ReadPipeBlockingALTERA: u32 = 5946;
    pub const WritePipeBlockingALTERA: u32 = 5947;
    pub const FPGARegALTERA: u32 = 5949;
    pub const RayQueryGetRayTMinKHR: u32 = 6016;
    pub const RayQueryGetRayFlagsKHR: u32 = 6017;
    pub const RayQueryGetIntersectionTKHR: u32 = 6018;
    pub const RayQueryGetIntersectionInstanceCustomIndexKHR: u32 = 6019;
    pub const RayQueryGetIntersectionInstanceIdKHR: u32 = 6020;
    pub const RayQueryGetIntersectionInstanceShaderBindingTableRecordOffsetKHR: u32 = 6021;
    pub const RayQueryGetIntersectionGeometryIndexKHR: u32 = 6022;
    pub const RayQueryGetIntersectionPrimitiveIndexKHR: u32 = 6023;
    pub const RayQueryGetIntersectionBarycentricsKHR: u32 = 6024;
    pub const RayQueryGetIntersectionFrontFaceKHR: u32 = 6025;
    pub const RayQueryGetIntersectionCandidateAABBOpaqueKHR: u32 = 6026;
    pub const RayQueryGetIntersectionObjectRayDirectionKHR: u32 = 6027;
    pub const RayQueryGetIntersectionObjectRayOriginKHR: u32 = 6028;
    pub const RayQueryGetWorldRayDirectionKHR: u32 = 6029;
    pub const RayQueryGetWorldRayOriginKHR: u32 = 6030;
    pub const RayQueryGetIntersectionObjectToWorldKHR: u32 = 6031;
    pub const RayQueryGetIntersectionWorldToObjectKHR: u32 = 6032;
    pub const AtomicFAddEXT: u32 = 6035;
    pub const TypeBufferSurfaceINTEL: u32 = 6086;
    pub const TypeStructContinuedINTEL: u32 = 6090;
    pub const ConstantCompositeContinuedINTEL: u32 = 6091;
    pub const SpecConstantCompositeContinuedINTEL: u32 = 6092;
    pub const CompositeConstructContinuedINTEL: u32 = 6096;
    pub const ConvertFToBF16INTEL: u32 = 6116;
    pub const ConvertBF16ToFINTEL: u32 = 6117;
    pub const ControlBarrierArriveINTEL: u32 = 6142;
    pub const ControlBarrierWaitINTEL: u32 = 6143;
    pub const ArithmeticFenceEXT: u32 = 6145;
    pub const TaskSequenceCreateALTERA: u32 = 6163;
    pub const TaskSequenceAsyncALTERA: u32 = 6164;
    pub const TaskSequenceGetALTERA: u32 = 6165;
    pub const TaskSequenceReleaseALTERA: u32 = 6166;
    pub const TypeTaskSequenceALTERA: u32 = 6199;
    pub const SubgroupBlockPrefetchINTEL: u32 = 6221;
    pub const Subgroup2DBlockLoadINTEL: u32 = 6231;
    pub const Subgroup2DBlockLoadTransformINTEL: u32 = 6232;
    pub const Subgroup2DBlockLoadTransposeINTEL: u32 = 6233;
    pub const Subgroup2DBlockPrefetchINTEL: u32 = 6234;
    pub const Subgroup2DBlockStoreINTEL: u32 = 6235;
    pub const SubgroupMatrixMultiplyAccumulateINTEL: u32 = 6237;
    pub const BitwiseFunctionINTEL: u32 = 6242;
    pub const UntypedVariableLengthArrayINTEL: u32 = 6244;
    pub const ConditionalExtensionINTEL: u32 = 6248;
    pub const ConditionalEntryPointINTEL: u32 = 6249;
    pub const ConditionalCapabilityINTEL: u32 = 6250;
    pub const SpecConstantTargetINTEL: u32 = 6251;
    pub const SpecConstantArchitectureINTEL: u32 = 6252;
    pub const SpecConstantCapabilitiesINTEL: u32 = 6253;
    pub const ConditionalCopyObjectINTEL: u32 = 6254;
    pub const GroupIMulKHR: u32 = 6401;
    pub const GroupFMulKHR: u32 = 6402;
    pub const GroupBitwiseAndKHR: u32 = 6403;
    pub const GroupBitwiseOrKHR: u32 = 6404;
    pub const GroupBitwiseXorKHR: u32 = 6405;
    pub const GroupLogicalAndKHR: u32 = 6406;
    pub const GroupLogicalOrKHR: u32 = 6407;
    pub const GroupLogicalXorKHR: u32 = 6408;
    pub const RoundFToTF32INTEL: u32 = 6426;
    pub const MaskedGatherINTEL: u32 = 6428;
    pub const MaskedScatterINTEL: u32 = 6429;
    pub const ConvertHandleToImageINTEL: u32 = 6529;
    pub const ConvertHandleToSamplerINTEL: u32 = 6530;
    pub const ConvertHandleToSampledImageINTEL: u32 = 6531;
    pub const FDot2MixAcc32VALVE: u32 = 6916;
    pub const FDot2MixAcc16VALVE: u32 = 6917;
    pub const FDot4MixAcc32VALVE: u32 = 6918;
}

pub mod image_operands {
    pub const None: u32 = 0;
    pub const Bias: u32 = 1;
    pub const Lod: u32 = 2;
    pub const Grad: u32 = 4;
    pub const ConstOffset: u32 = 8;
    pub const Offset: u32 = 16;
    pub const ConstOffsets: u32 = 32;
    pub const Sample: u32 = 64;
    pub const MinLod: u32 = 128;
    pub const MakeTexelAvailable: u32 = 256;
    pub const MakeTexelVisible: u32 = 512;
    pub const NonPrivateTexel: u32 = 1024;
    pub const VolatileTexel: u32 = 2048;
    pub const SignExtend: u32 = 4096;
    pub const ZeroExtend: u32 = 8192;
    pub const Nontemporal: u32 = 16384;
    pub const Offsets: u32 = 65536;
}

pub mod fp_fast_math_mode {
    pub const None: u32 = 0;
    pub const NotNaN: u32 = 1;
    pub const NotInf: u32 = 2;
    pub const NSZ: u32 = 4;
    pub const AllowRecip: u32 = 8;
    pub const Fast: u32 = 16;
    pub const AllowContract: u32 = 65536;
    pub const AllowReassoc: u32 = 131072;
    pub const AllowTransform: u32 = 262144;
}

pub mod selection_control {
    pub const None: u32 = 0;
    pub const Flatten: u32 = 1;
    pub const DontFlatten: u32 = 2;
}

pub mod loop_control {
    pub const None: u32 = 0;
    pub const Unroll: u32 = 1;
    pub const DontUnroll: u32 = 2;
    pub const DependencyInfinite: u32 = 4;
    pub const DependencyLength: u32 = 8;
    pub const MinIterations: u32 = 16;
    pub const MaxIterations: u32 = 32;
    pub const IterationMultiple: u32 = 64;
    pub const PeelCount: u32 = 128;
    pub const PartialCount: u32 = 256;
    pub const InitiationIntervalALTERA: u32 = 65536;
    pub const MaxConcurrencyALTERA: u32 = 131072;
    pub const DependencyArrayALTERA: u32 = 262144;
    pub const PipelineEnableALTERA: u32 = 524288;
    pub const LoopCoalesceALTERA: u32 = 1048576;
    pub const MaxInterleavingALTERA: u32 = 2097152;
    pub const SpeculatedIterationsALTERA: u32 = 4194304;
    pub const NoFusionALTERA: u32 = 8388608;
    pub const LoopCountALTERA: u32 = 16777216;
    pub const MaxReinvocationDelayALTERA: u32 = 33554432;
}

pub mod function_control {
    pub const None: u32 = 0;
    pub const Inline: u32 = 1;
    pub const DontInline: u32 = 2;
    pub const Pure: u32 = 4;
    pub const Const: u32 = 8;
    pub const OptNoneEXT: u32 = 65536;
}

pub mod memory_semantics {
    pub const Relaxed: u32 = 0;
    pub const Acquire: u32 = 2;
    pub const Release: u32 = 4;
    pub const AcquireRelease: u32 = 8;
    pub const SequentiallyConsistent: u32 = 16;
    pub const UniformMemory: u32 = 64;
    pub const SubgroupMemory: u32 = 128;
    pub const WorkgroupMemory: u32 = 256;
    pub const CrossWorkgroupMemory: u32 = 512;
    pub const AtomicCounterMemory: u32 = 1024;
    pub const ImageMemory: u32 = 2048;
    pub const OutputMemory: u32 = 4096;
    pub const MakeAvailable: u32 = 8192;
    pub const MakeVisible: u32 = 16384;
    pub const Volatile: u32 = 32768;
}

pub mod memory_access {
    pub const None: u32 = 0;
    pub const Volatile: u32 = 1;
    pub const Aligned: u32 = 2;
    pub const Nontemporal: u32 = 4;
    pub const MakePointerAvailable: u32 = 8;
    pub const MakePointerVisible: u32 = 16;
    pub const NonPrivatePointer: u32 = 32;
    pub const AliasScopeINTELMask: u32 = 65536;
    pub const NoAliasINTELMask: u32 = 131072;
}

pub mod kernel_profiling_info {
    pub const None: u32 = 0;
    pub const CmdExecTime: u32 = 1;
}

pub mod ray_flags {
    pub const NoneKHR: u32 = 0;
    pub const OpaqueKHR: u32 = 1;
    pub const NoOpaqueKHR: u32 = 2;
    pub const TerminateOnFirstHitKHR: u32 = 4;
    pub const SkipClosestHitShaderKHR: u32 = 8;
    pub const CullBackFacingTrianglesKHR: u32 = 16;
    pub const CullFrontFacingTrianglesKHR: u32 = 32;
    pub const CullOpaqueKHR: u32 = 64;
    pub const CullNoOpaqueKHR: u32 = 128;
    pub const SkipTrianglesKHR: u32 = 256;
    pub const SkipAABBsKHR: u32 = 512;
    pub const ForceOpacityMicromap2StateEXT: u32 = 1024;
}

pub mod fragment_shading_rate {
    pub const Vertical2Pixels: u32 = 1;
    pub const Vertical4Pixels: u32 = 2;
    pub const Horizontal2Pixels: u32 = 4;
    pub const Horizontal4Pixels: u32 = 8;
}

pub mod raw_access_chain_operands {
    pub const None: u32 = 0;
    pub const RobustnessPerComponentNV: u32 = 1;
    pub const RobustnessPerElementNV: u32 = 2;
}

pub mod source_language {
    pub const Unknown: u32 = 0;
    pub const ESSL: u32 = 1;
    pub const GLSL: u32 = 2;
    pub const OpenCL_C: u32 = 3;
    pub const OpenCL_CPP: u32 = 4;
    pub const HLSL: u32 = 5;
    pub const CPP_for_OpenCL: u32 = 6;
    pub const SYCL: u32 = 7;
    pub const HERO_C: u32 = 8;
    pub const NZSL: u32 = 9;
    pub const WGSL: u32 = 10;
    pub const Slang: u32 = 11;
    pub const Zig: u32 = 12;
    pub const Rust: u32 = 13;
}

pub mod execution_model {
    pub const Vertex: u32 = 0;
    pub const TessellationControl: u32 = 1;
    pub const TessellationEvaluation: u32 = 2;
    pub const Geometry: u32 = 3;
    pub const Fragment: u32 = 4;
    pub const GLCompute: u32 = 5;
    pub const Kernel: u32 = 6;
    pub const TaskNV: u32 = 5267;
    pub const MeshNV: u32 = 5268;
    pub const RayGenerationKHR: u32 = 5313;
    pub const IntersectionKHR: u32 = 5314;
    pub const AnyHitKHR: u32 = 5315;
    pub const ClosestHitKHR: u32 = 5316;
    pub const MissKHR: u32 = 5317;
    pub const CallableKHR: u32 = 5318;
    pub const TaskEXT: u32 = 5364;
    pub const MeshEXT: u32 = 5365;
}

pub mod addressing_model {
    pub const Logical: u32 = 0;
    pub const Physical32: u32 = 1;
    pub const Physical64: u32 = 2;
    pub const PhysicalStorageBuffer64: u32 = 5348;
}

pub mod memory_model {
    pub const Simple: u32 = 0;
    pub const GLSL450: u32 = 1;
    pub const OpenCL: u32 = 2;
    pub const Vulkan: u32 = 3;
}

pub mod execution_mode {
    pub const Invocations: u32 = 0;
    pub const SpacingEqual: u32 = 1;
    pub const SpacingFractionalEven: u32 = 2;
    pub const SpacingFractionalOdd: u32 = 3;
    pub const VertexOrderCw: u32 = 4;
    pub const VertexOrderCcw: u32 = 5;
    pub const PixelCenterInteger: u32 = 6;
    pub const OriginUpperLeft: u32 = 7;
    pub const OriginLowerLeft: u32 = 8;
    pub const EarlyFragmentTests: u32 = 9;
    pub const PointMode: u32 = 10;
    pub const Xfb: u32 = 11;
    pub const DepthReplacing: u32 = 12;
    pub const DepthGreater: u32 = 14;
    pub const DepthLess: u32 = 15;
    pub const DepthUnchanged: u32 = 16;
    pub const LocalSize: u32 = 17;
    pub const LocalSizeHint: u32 = 18;
    pub const InputPoints: u32 = 19;
    pub const InputLines: u32 = 20;
    pub const InputLinesAdjacency: u32 = 21;
    pub const Triangles: u32 = 22;
    pub const InputTrianglesAdjacency: u32 = 23;
    pub const Quads: u32 = 24;
    pub const Isolines: u32 = 25;
    pub const OutputVertices: u32 = 26;
    pub const OutputPoints: u32 = 27;
    pub const OutputLineStrip: u32 = 28;
    pub const OutputTriangleStrip: u32 = 29;
    pub const VecTypeHint: u32 = 30;
    pub const ContractionOff: u32 = 31;
    pub const Initializer: u32 = 33;
    pub const Finalizer: u32 = 34;
    pub const SubgroupSize: u32 = 35;
    pub const SubgroupsPerWorkgroup: u32 = 36;
    pub const SubgroupsPerWorkgroupId: u32 = 37;
    pub const LocalSizeId: u32 = 38;
    pub const LocalSizeHintId: u32 = 39;
    pub const NonCoherentColorAttachmentReadEXT: u32 = 4169;
    pub const NonCoherentDepthAttachmentReadEXT: u32 = 4170;
    pub const NonCoherentStencilAttachmentReadEXT: u32 = 4171;
    pub const SubgroupUniformControlFlowKHR: u32 = 4421;
    pub const PostDepthCoverage: u32 = 4446;
    pub const DenormPreserve: u32 = 4459;
    pub const DenormFlushToZero: u32 = 4460;
    pub const SignedZeroInfNanPreserve: u32 = 4461;
    pub const RoundingModeRTE: u32 = 4462;
    pub const RoundingModeRTZ: u32 = 4463;
    pub const NonCoherentTileAttachmentReadQCOM: u32 = 4489;
    pub const TileShadingRateQCOM: u32 = 4490;
    pub const EarlyAndLateFragmentTestsAMD: u32 = 5017;
    pub const StencilRefReplacingEXT: u32 = 5027;
    pub const CoalescingAMDX: u32 = 5069;
    pub const IsApiEntryAMDX: u32 = 5070;
    pub const MaxNodeRecursionAMDX: u32 = 5071;
    pub const StaticNumWorkgroupsAMDX: u32 = 5072;
    pub const ShaderIndexAMDX: u32 = 5073;
    pub const MaxNumWorkgroupsAMDX: u32 = 5077;
    pub const StencilRefUnchangedFrontAMD: u32 = 5079;
    pub const StencilRefGreaterFrontAMD: u32 = 5080;
    pub const StencilRefLessFrontAMD: u32 = 5081;
    pub const StencilRefUnchangedBackAMD: u32 = 5082;
    pub const StencilRefGreaterBackAMD: u32 = 5083;
    pub const StencilRefLessBackAMD: u32 = 5084;
    pub const QuadDerivativesKHR: u32 = 5088;
    pub const RequireFullQuadsKHR: u32 = 5089;
    pub const SharesInputWithAMDX: u32 = 5102;
    pub const ArithmeticPoisonKHR: u32 = 5157;
    pub const OutputLinesEXT: u32 = 5269;
    pub const OutputPrimitivesEXT: u32 = 5270;
    pub const DerivativeGroupQuadsKHR: u32 = 5289;
    pub const DerivativeGroupLinearKHR: u32 = 5290;
    pub const OutputTrianglesEXT: u32 = 5298;
    pub const PixelInterlockOrderedEXT: u32 = 5366;
    pub const PixelInterlockUnorderedEXT: u32 = 5367;
    pub const SampleInterlockOrderedEXT: u32 = 5368;
    pub const SampleInterlockUnorderedEXT: u32 = 5369;
    pub const ShadingRateInterlockOrderedEXT: u32 = 5370;
    pub const ShadingRateInterlockUnorderedEXT: u32 = 5371;
    pub const Shader64BitIndexingEXT: u32 = 5427;
    pub const SharedLocalMemorySizeINTEL: u32 = 5618;
    pub const RoundingModeRTPINTEL: u32 = 5620;
    pub const RoundingModeRTNINTEL: u32 = 5621;
    pub const FloatingPointModeALTINTEL: u32 = 5622;
    pub const FloatingPointModeIEEEINTEL: u32 = 5623;
    pub const MaxWorkgroupSizeINTEL: u32 = 5893;
    pub const MaxWorkDimINTEL: u32 = 5894;
    pub const NoGlobalOffsetINTEL: u32 = 5895;
    pub const NumSIMDWorkitemsINTEL: u32 = 5896;
    pub const SchedulerTargetFmaxMhzINTEL: u32 = 5903;
    pub const MaximallyReconvergesKHR: u32 = 6023;
    pub const FPFastMathDefault: u32 = 6028;
    pub const StreamingInterfaceINTEL: u32 = 6154;
    pub const RegisterMapInterfaceINTEL: u32 = 6160;
    pub const NamedBarrierCountINTEL: u32 = 6417;
    pub const MaximumRegistersINTEL: u32 = 6461;
    pub const MaximumRegistersIdINTEL: u32 = 6462;
    pub const NamedMaximumRegistersINTEL: u32 = 6463;
}

pub mod storage_class {
    pub const UniformConstant: u32 = 0;
    pub const Input: u32 = 1;
    pub const Uniform: u32 = 2;
    pub const Output: u32 = 3;
    pub const Workgroup: u32 = 4;
    pub const CrossWorkgroup: u32 = 5;
    pub const Private: u32 = 6;
    pub const Function: u32 = 7;
    pub const Generic: u32 = 8;
    pub const PushConstant: u32 = 9;
    pub const AtomicCounter: u32 = 10;
    pub const Image: u32 = 11;
    pub const StorageBuffer: u32 = 12;
    pub const TileImageEXT: u32 = 4172;
    pub const TileAttachmentQCOM: u32 = 4491;
    pub const NodePayloadAMDX: u32 = 5068;
    pub const CallableDataKHR: u32 = 5328;
    pub const IncomingCallableDataKHR: u32 = 5329;
    pub const RayPayloadKHR: u32 = 5338;
    pub const HitAttributeKHR: u32 = 5339;
    pub const IncomingRayPayloadKHR: u32 = 5342;
    pub const ShaderRecordBufferKHR: u32 = 5343;
    pub const PhysicalStorageBuffer: u32 = 5349;
    pub const HitObjectAttributeNV: u32 = 5385;
    pub const TaskPayloadWorkgroupEXT: u32 = 5402;
    pub const HitObjectAttributeEXT: u32 = 5411;
    pub const CodeSectionINTEL: u32 = 5605;
    pub const DeviceOnlyALTERA: u32 = 5936;
    pub const HostOnlyALTERA: u32 = 5937;
}

pub mod dim {
    pub const Dim1D: u32 = 0;
    pub const Dim2D: u32 = 1;
    pub const Dim3D: u32 = 2;
    pub const Cube: u32 = 3;
    pub const Rect: u32 = 4;
    pub const Buffer: u32 = 5;
    pub const SubpassData: u32 = 6;
    pub const TileImageDataEXT: u32 = 4173;
}

pub mod sampler_addressing_mode {
    pub const None: u32 = 0;
    pub const ClampToEdge: u32 = 1;
    pub const Clamp: u32 = 2;
    pub const Repeat: u32 = 3;
    pub const RepeatMirrored: u32 = 4;
}

pub mod sampler_filter_mode {
    pub const Nearest: u32 = 0;
    pub const Linear: u32 = 1;
}

pub mod image_format {
    pub const Unknown: u32 = 0;
    pub const Rgba32f: u32 = 1;
    pub const Rgba16f: u32 = 2;
    pub const R32f: u32 = 3;
    pub const Rgba8: u32 = 4;
    pub const Rgba8Snorm: u32 = 5;
    pub const Rg32f: u32 = 6;
    pub const Rg16f: u32 = 7;
    pub const R11fG11fB10f: u32 = 8;
    pub const R16f: u32 = 9;
    pub const Rgba16: u32 = 10;
    pub const Rgb10A2: u32 = 11;
    pub const Rg16: u32 = 12;
    pub const Rg8: u32 = 13;
    pub const R16: u32 = 14;
    pub const R8: u32 = 15;
    pub const Rgba16Snorm: u32 = 16;
    pub const Rg16Snorm: u32 = 17;
    pub const Rg8Snorm: u32 = 18;
    pub const R16Snorm: u32 = 19;
    pub const R8Snorm: u32 = 20;
    pub const Rgba32i: u32 = 21;
    pub const Rgba16i: u32 = 22;
    pub const Rgba8i: u32 = 23;
    pub const R32i: u32 = 24;
    pub const Rg32i: u32 = 25;
    pub const Rg16i: u32 = 26;
    pub const Rg8i: u32 = 27;
    pub const R16i: u32 = 28;
    pub const R8i: u32 = 29;
    pub const Rgba32ui: u32 = 30;
    pub const Rgba16ui: u32 = 31;
    pub const Rgba8ui: u32 = 32;
    pub const R32ui: u32 = 33;
    pub const Rgb10a2ui: u32 = 34;
    pub const Rg32ui: u32 = 35;
    pub const Rg16ui: u32 = 36;
    pub const Rg8ui: u32 = 37;
    pub const R16ui: u32 = 38;
    pub const R8ui: u32 = 39;
    pub const R64ui: u32 = 40;
    pub const R64i: u32 = 41;
}

pub mod image_channel_order {
    pub const R: u32 = 0;
    pub const A: u32 = 1;
    pub const RG: u32 = 2;
    pub const RA: u32 = 3;
    pub const RGB: u32 = 4;
    pub const RGBA: u32 = 5;
    pub const BGRA: u32 = 6;
    pub const ARGB: u32 = 7;
    pub const Intensity: u32 = 8;
    pub const Luminance: u32 = 9;
    pub const Rx: u32 = 10;
    pub const RGx: u32 = 11;
    pub const RGBx: u32 = 12;
    pub const Depth: u32 = 13;
    pub const DepthStencil: u32 = 14;
    pub const sRGB: u32 = 15;
    pub const sRGBx: u32 = 16;
    pub const sRGBA: u32 = 17;
    pub const sBGRA: u32 = 18;
    pub const ABGR: u32 = 19;
}

pub mod image_channel_data_type {
    pub const SnormInt8: u32 = 0;
    pub const SnormInt16: u32 = 1;
    pub const UnormInt8: u32 = 2;
    pub const UnormInt16: u32 = 3;
    pub const UnormShort565: u32 = 4;
    pub const UnormShort555: u32 = 5;
    pub const UnormInt101010: u32 = 6;
    pub const SignedInt8: u32 = 7;
    pub const SignedInt16: u32 = 8;
    pub const SignedInt32: u32 = 9;
    pub const UnsignedInt8: u32 = 10;
    pub const UnsignedInt16: u32 = 11;
    pub const UnsignedInt32: u32 = 12;
    pub const HalfFloat: u32 = 13;
    pub const Float: u32 = 14;
    pub const UnormInt24: u32 = 15;
    pub const UnormInt101010_2: u32 = 16;
    pub const UnormInt10X6EXT: u32 = 17;
    pub const UnsignedIntRaw10EXT: u32 = 19;
    pub const UnsignedIntRaw12EXT: u32 = 20;
    pub const UnormInt2_101010EXT: u32 = 21;
    pub const UnsignedInt10X6EXT: u32 = 22;
    pub const UnsignedInt12X4EXT: u32 = 23;
    pub const UnsignedInt14X2EXT: u32 = 24;
    pub const UnormInt12X4EXT: u32 = 25;
    pub const UnormInt14X2EXT: u32 = 26;
}

pub mod fp_rounding_mode {
    pub const RTE: u32 = 0;
    pub const RTZ: u32 = 1;
    pub const RTP: u32 = 2;
    pub const RTN: u32 = 3;
}

pub mod fp_denorm_mode {
    pub const Preserve: u32 = 0;
    pub const FlushToZero: u32 = 1;
}

pub mod quantization_modes {
    pub const TRN: u32 = 0;
    pub const TRN_ZERO: u32 = 1;
    pub const RND: u32 = 2;
    pub const RND_ZERO: u32 = 3;
    pub const RND_INF: u32 = 4;
    pub const RND_MIN_INF: u32 = 5;
    pub const RND_CONV: u32 = 6;
    pub const RND_CONV_ODD: u32 = 7;
}

pub mod fp_operation_mode {
    pub const IEEE: u32 = 0;
    pub const ALT: u32 = 1;
}

pub mod overflow_modes {
    pub const WRAP: u32 = 0;
    pub const SAT: u32 = 1;
    pub const SAT_ZERO: u32 = 2;
    pub const SAT_SYM: u32 = 3;
}

pub mod linkage_type {
    pub const Export: u32 = 0;
    pub const Import: u32 = 1;
    pub const LinkOnceODR: u32 = 2;
}

pub mod access_qualifier {
    pub const ReadOnly: u32 = 0;
    pub const WriteOnly: u32 = 1;
    pub const ReadWrite: u32 = 2;
}

pub mod host_access_qualifier {
    pub const NoneINTEL: u32 = 0;
    pub const ReadINTEL: u32 = 1;
    pub const WriteINTEL: u32 = 2;
    pub const ReadWriteINTEL: u32 = 3;
}

pub mod function_parameter_attribute {
    pub const Zext: u32 = 0;
    pub const Sext: u32 = 1;
    pub const ByVal: u32 = 2;
    pub const Sret: u32 = 3;
    pub const NoAlias: u32 = 4;
    pub const NoCapture: u32 = 5;
    pub const NoWrite: u32 = 6;
    pub const NoReadWrite: u32 = 7;
    pub const RuntimeAlignedALTERA: u32 = 5940;
}

pub mod decoration {
    pub const RelaxedPrecision: u32 = 0;
    pub const SpecId: u32 = 1;
    pub const Block: u32 = 2;
    pub const BufferBlock: u32 = 3;
    pub const RowMajor: u32 = 4;
    pub const ColMajor: u32 = 5;
    pub const ArrayStride: u32 = 6;
    pub const MatrixStride: u32 = 7;
    pub const GLSLShared: u32 = 8;
    pub const GLSLPacked: u32 = 9;
    pub const CPacked: u32 = 10;
    pub const BuiltIn: u32 = 11;
    pub const NoPerspective: u32 = 13;
    pub const Flat: u32 = 14;
    pub const Patch: u32 = 15;
    pub const Centroid: u32 = 16;
    pub const Sample: u32 = 17;
    pub const Invariant: u32 = 18;
    pub const Restrict: u32 = 19;
    pub const Aliased: u32 = 20;
    pub const Volatile: u32 = 21;
    pub const Constant: u32 = 22;
    pub const Coherent: u32 = 23;
    pub const NonWritable: u32 = 24;
    pub const NonReadable: u32 = 25;
    pub const Uniform: u32 = 26;
    pub const UniformId: u32 = 27;
    pub const SaturatedConversion: u32 = 28;
    pub const Stream: u32 = 29;
    pub const Location: u32 = 30;
    pub const Component: u32 = 31;
    pub const Index: u32 = 32;
    pub const Binding: u32 = 33;
    pub const DescriptorSet: u32 = 34;
    pub const Offset: u32 = 35;
    pub const XfbBuffer: u32 = 36;
    pub const XfbStride: u32 = 37;
    pub const FuncParamAttr: u32 = 38;
    pub const FPRoundingMode: u32 = 39;
    pub const FPFastMathMode: u32 = 40;
    pub const LinkageAttributes: u32 = 41;
    pub const NoContraction: u32 = 42;
    pub const InputAttachmentIndex: u32 = 43;
    pub const Alignment: u32 = 44;
    pub const MaxByteOffset: u32 = 45;
    pub const AlignmentId: u32 = 46;
    pub const MaxByteOffsetId: u32 = 47;
    pub const SaturatedToLargestFloat8NormalConversionEXT: u32 = 4216;
    pub const NoSignedWrap: u32 = 4469;
    pub const NoUnsignedWrap: u32 = 4470;
    pub const WeightTextureQCOM: u32 = 4487;
    pub const BlockMatchTextureQCOM: u32 = 4488;
    pub const BlockMatchSamplerQCOM: u32 = 4499;
    pub const ExplicitInterpAMD: u32 = 4999;
    pub const NodeSharesPayloadLimitsWithAMDX: u32 = 5019;
    pub const NodeMaxPayloadsAMDX: u32 = 5020;
    pub const TrackFinishWritingAMDX: u32 = 5078;
    pub const PayloadNodeNameAMDX: u32 = 5091;
    pub const PayloadNodeBaseIndexAMDX: u32 = 5098;
    pub const PayloadNodeSparseArrayAMDX: u32 = 5099;
    pub const PayloadNodeArraySizeAMDX: u32 = 5100;
    pub const PayloadDispatchIndirectAMDX: u32 = 5105;
    pub const ArrayStrideIdEXT: u32 = 5124;
    pub const OffsetIdEXT: u32 = 5125;
    pub const UTFEncodedKHR: u32 = 5145;
    pub const OverrideCoverageNV: u32 = 5248;
    pub const PassthroughNV: u32 = 5250;
    pub const ViewportRelativeNV: u32 = 5252;
    pub const SecondaryViewportRelativeNV: u32 = 5256;
    pub const PerPrimitiveEXT: u32 = 5271;
    pub const PerViewNV: u32 = 5272;
    pub const PerTaskNV: u32 = 5273;
    pub const PerVertexKHR: u32 = 5285;
    pub const NonUniform: u32 = 5300;
    pub const RestrictPointer: u32 = 5355;
    pub const AliasedPointer: u32 = 5356;
    pub const MemberOffsetNV: u32 = 5358;
    pub const HitObjectShaderRecordBufferNV: u32 = 5386;
    pub const HitObjectShaderRecordBufferEXT: u32 = 5389;
    pub const BankNV: u32 = 5397;
    pub const BindlessSamplerNV: u32 = 5398;
    pub const BindlessImageNV: u32 = 5399;
    pub const BoundSamplerNV: u32 = 5400;
    pub const BoundImageNV: u32 = 5401;
    pub const SIMTCallINTEL: u32 = 5599;
    pub const ReferencedIndirectlyINTEL: u32 = 5602;
    pub const ClobberINTEL: u32 = 5607;
    pub const SideEffectsINTEL: u32 = 5608;
    pub const VectorComputeVariableINTEL: u32 = 5624;
    pub const FuncParamIOKindINTEL: u32 = 5625;
    pub const VectorComputeFunctionINTEL: u32 = 5626;
    pub const StackCallINTEL: u32 = 5627;
    pub const GlobalVariableOffsetINTEL: u32 = 5628;
    pub const CounterBuffer: u32 = 5634;
    pub const UserSemantic: u32 = 5635;
    pub const UserTypeGOOGLE: u32 = 5636;
    pub const FunctionRoundingModeINTEL: u32 = 5822;
    pub const FunctionDenormModeINTEL: u32 = 5823;
    pub const RegisterALTERA: u32 = 5825;
    pub const MemoryALTERA: u32 = 5826;
    pub const NumbanksALTERA: u32 = 5827;
    pub const BankwidthALTERA: u32 = 5828;
    pub const MaxPrivateCopiesALTERA: u32 = 5829;
    pub const SinglepumpALTERA: u32 = 5830;
    pub const DoublepumpALTERA: u32 = 5831;
    pub const MaxReplicatesALTERA: u32 = 5832;
    pub const SimpleDualPortALTERA: u32 = 5833;
    pub const MergeALTERA: u32 = 5834;
    pub const BankBitsALTERA: u32 = 5835;
    pub const ForcePow2DepthALTERA: u32 = 5836;
    pub const StridesizeALTERA: u32 = 5883;
    pub const WordsizeALTERA: u32 = 5884;
    pub const TrueDualPortALTERA: u32 = 5885;
    pub const BurstCoalesceALTERA: u32 = 5899;
    pub const CacheSizeALTERA: u32 = 5900;
    pub const DontStaticallyCoalesceALTERA: u32 = 5901;
    pub const PrefetchALTERA: u32 = 5902;
    pub const StallEnableALTERA: u32 = 5905;
    pub const FuseLoopsInFunctionALTERA: u32 = 5907;
    pub const MathOpDSPModeALTERA: u32 = 5909;
    pub const AliasScopeINTEL: u32 = 5914;
    pub const NoAliasINTEL: u32 = 5915;
    pub const InitiationIntervalALTERA: u32 = 5917;
    pub const MaxConcurrencyALTERA: u32 = 5918;
    pub const PipelineEnableALTERA: u32 = 5919;
    pub const BufferLocationALTERA: u32 = 5921;
    pub const IOPipeStorageALTERA: u32 = 5944;
    pub const FunctionFloatingPointModeINTEL: u32 = 6080;
    pub const SingleElementVectorINTEL: u32 = 6085;
    pub const VectorComputeCallableFunctionINTEL: u32 = 6087;
    pub const MediaBlockIOINTEL: u32 = 6140;
    pub const StallFreeALTERA: u32 = 6151;
    pub const FPMaxErrorDecorationINTEL: u32 = 6170;
    pub const LatencyControlLabelALTERA: u32 = 6172;
    pub const LatencyControlConstraintALTERA: u32 = 6173;
    pub const ConduitKernelArgumentALTERA: u32 = 6175;
    pub const RegisterMapKernelArgumentALTERA: u32 = 6176;
    pub const MMHostInterfaceAddressWidthALTERA: u32 = 6177;
    pub const MMHostInterfaceDataWidthALTERA: u32 = 6178;
    pub const MMHostInterfaceLatencyALTERA: u32 = 6179;
    pub const MMHostInterfaceReadWriteModeALTERA: u32 = 6180;
    pub const MMHostInterfaceMaxBurstALTERA: u32 = 6181;
    pub const MMHostInterfaceWaitRequestALTERA: u32 = 6182;
    pub const StableKernelArgumentALTERA: u32 = 6183;
    pub const HostAccessINTEL: u32 = 6188;
    pub const InitModeALTERA: u32 = 6190;
    pub const ImplementInRegisterMapALTERA: u32 = 6191;
    pub const ConditionalINTEL: u32 = 6247;
    pub const CacheControlLoadINTEL: u32 = 6442;
    pub const CacheControlStoreINTEL: u32 = 6443;
}

pub mod built_in {
    pub const Position: u32 = 0;
    pub const PointSize: u32 = 1;
    pub const ClipDistance: u32 = 3;
    pub const CullDistance: u32 = 4;
    pub const VertexId: u32 = 5;
    pub const InstanceId: u32 = 6;
    pub const PrimitiveId: u32 = 7;
    pub const InvocationId: u32 = 8;
    pub const Layer: u32 = 9;
    pub const ViewportIndex: u32 = 10;
    pub const TessLevelOuter: u32 = 11;
    pub const TessLevelInner: u32 = 12;
    pub const TessCoord: u32 = 13;
    pub const PatchVertices: u32 = 14;
    pub const FragCoord: u32 = 15;
    pub const PointCoord: u32 = 16;
    pub const FrontFacing: u32 = 17;
    pub const SampleId: u32 = 18;
    pub const SamplePosition: u32 = 19;
    pub const SampleMask: u32 = 20;
    pub const FragDepth: u32 = 22;
    pub const HelperInvocation: u32 = 23;
    pub const NumWorkgroups: u32 = 24;
    pub const WorkgroupSize: u32 = 25;
    pub const WorkgroupId: u32 = 26;
    pub const LocalInvocationId: u32 = 27;
    pub const GlobalInvocationId: u32 = 28;
    pub const LocalInvocationIndex: u32 = 29;
    pub const WorkDim: u32 = 30;
    pub const GlobalSize: u32 = 31;
    pub const EnqueuedWorkgroupSize: u32 = 32;
    pub const GlobalOffset: u32 = 33;
    pub const GlobalLinearId: u32 = 34;
    pub const SubgroupSize: u32 = 36;
    pub const SubgroupMaxSize: u32 = 37;
    pub const NumSubgroups: u32 = 38;
    pub const NumEnqueuedSubgroups: u32 = 39;
    pub const SubgroupId: u32 = 40;
    pub const SubgroupLocalInvocationId: u32 = 41;
    pub const VertexIndex: u32 = 42;
    pub const InstanceIndex: u32 = 43;
    pub const CoreIDARM: u32 = 4160;
    pub const CoreCountARM: u32 = 4161;
    pub const CoreMaxIDARM: u32 = 4162;
    pub const WarpIDARM: u32 = 4163;
    pub const WarpMaxIDARM: u32 = 4164;
    pub const SubgroupEqMask: u32 = 4416;
    pub const SubgroupGeMask: u32 = 4417;
    pub const SubgroupGtMask: u32 = 4418;
    pub const SubgroupLeMask: u32 = 4419;
    pub const SubgroupLtMask: u32 = 4420;
    pub const BaseVertex: u32 = 4424;
    pub const BaseInstance: u32 = 4425;
    pub const DrawIndex: u32 = 4426;
    pub const PrimitiveShadingRateKHR: u32 = 4432;
    pub const DeviceIndex: u32 = 4438;
    pub const ViewIndex: u32 = 4440;
    pub const ShadingRateKHR: u32 = 4444;
    pub const TileOffsetQCOM: u32 = 4492;
    pub const TileDimensionQCOM: u32 = 4493;
    pub const TileApronSizeQCOM: u32 = 4494;
    pub const BaryCoordNoPerspAMD: u32 = 4992;
    pub const BaryCoordNoPerspCentroidAMD: u32 = 4993;
    pub const BaryCoordNoPerspSampleAMD: u32 = 4994;
    pub const BaryCoordSmoothAMD: u32 = 4995;
    pub const BaryCoordSmoothCentroidAMD: u32 = 4996;
    pub const BaryCoordSmoothSampleAMD: u32 = 4997;
    pub const BaryCoordPullModelAMD: u32 = 4998;
    pub const FragStencilRefEXT: u32 = 5014;
    pub const RemainingRecursionLevelsAMDX: u32 = 5021;
    pub const ShaderIndexAMDX: u32 = 5073;
    pub const SamplerHeapEXT: u32 = 5122;
    pub const ResourceHeapEXT: u32 = 5123;
    pub const ViewportMaskNV: u32 = 5253;
    pub const SecondaryPositionNV: u32 = 5257;
    pub const SecondaryViewportMaskNV: u32 = 5258;
    pub const PositionPerViewNV: u32 = 5261;
    pub const ViewportMaskPerViewNV: u32 = 5262;
    pub const FullyCoveredEXT: u32 = 5264;
    pub const TaskCountNV: u32 = 5274;
    pub const PrimitiveCountNV: u32 = 5275;
    pub const PrimitiveIndicesNV: u32 = 5276;
    pub const ClipDistancePerViewNV: u32 = 5277;
    pub const CullDistancePerViewNV: u32 = 5278;
    pub const LayerPerViewNV: u32 = 5279;
    pub const MeshViewCountNV: u32 = 5280;
    pub const MeshViewIndicesNV: u32 = 5281;
    pub const BaryCoordKHR: u32 = 5286;
    pub const BaryCoordNoPerspKHR: u32 = 5287;
    pub const FragSizeEXT: u32 = 5292;
    pub const FragInvocationCountEXT: u32 = 5293;
    pub const PrimitivePointIndicesEXT: u32 = 5294;
    pub const PrimitiveLineIndicesEXT: u32 = 5295;
    pub const PrimitiveTriangleIndicesEXT: u32 = 5296;
    pub const CullPrimitiveEXT: u32 = 5299;
    pub const LaunchIdKHR: u32 = 5319;
    pub const LaunchSizeKHR: u32 = 5320;
    pub const WorldRayOriginKHR: u32 = 5321;
    pub const WorldRayDirectionKHR: u32 = 5322;
    pub const ObjectRayOriginKHR: u32 = 5323;
    pub const ObjectRayDirectionKHR: u32 = 5324;
    pub const RayTminKHR: u32 = 5325;
    pub const RayTmaxKHR: u32 = 5326;
    pub const InstanceCustomIndexKHR: u32 = 5327;
    pub const ObjectToWorldKHR: u32 = 5330;
    pub const WorldToObjectKHR: u32 = 5331;
    pub const HitTNV: u32 = 5332;
    pub const HitKindKHR: u32 = 5333;
    pub const CurrentRayTimeNV: u32 = 5334;
    pub const HitTriangleVertexPositionsKHR: u32 = 5335;
    pub const HitMicroTriangleVertexPositionsNV: u32 = 5337;
    pub const HitMicroTriangleVertexBarycentricsNV: u32 = 5344;
    pub const IncomingRayFlagsKHR: u32 = 5351;
    pub const RayGeometryIndexKHR: u32 = 5352;
    pub const HitIsSphereNV: u32 = 5359;
    pub const HitIsLSSNV: u32 = 5360;
    pub const HitSpherePositionNV: u32 = 5361;
    pub const WarpsPerSMNV: u32 = 5374;
    pub const SMCountNV: u32 = 5375;
    pub const WarpIDNV: u32 = 5376;
    pub const SMIDNV: u32 = 5377;
    pub const HitLSSPositionsNV: u32 = 5396;
    pub const HitKindFrontFacingMicroTriangleNV: u32 = 5405;
    pub const HitKindBackFacingMicroTriangleNV: u32 = 5406;
    pub const HitSphereRadiusNV: u32 = 5420;
    pub const HitLSSRadiiNV: u32 = 5421;
    pub const ClusterIDNV: u32 = 5436;
    pub const CullMaskKHR: u32 = 6021;
}

pub mod scope {
    pub const CrossDevice: u32 = 0;
    pub const Device: u32 = 1;
    pub const Workgroup: u32 = 2;
    pub const Subgroup: u32 = 3;
    pub const Invocation: u32 = 4;
    pub const QueueFamily: u32 = 5;
    pub const ShaderCallKHR: u32 = 6;
}

pub mod group_operation {
    pub const Reduce: u32 = 0;
    pub const InclusiveScan: u32 = 1;
    pub const ExclusiveScan: u32 = 2;
    pub const ClusteredReduce: u32 = 3;
    pub const PartitionedReduceEXT: u32 = 6;
    pub const PartitionedInclusiveScanEXT: u32 = 7;
    pub const PartitionedExclusiveScanEXT: u32 = 8;
}

pub mod kernel_enqueue_flags {
    pub const NoWait: u32 = 0;
    pub const WaitKernel: u32 = 1;
    pub const WaitWorkGroup: u32 = 2;
}

pub mod capability {
    pub const Matrix: u32 = 0;
    pub const Shader: u32 = 1;
    pub const Geometry: u32 = 2;
    pub const Tessellation: u32 = 3;
    pub const Addresses: u32 = 4;
    pub const Linkage: u32 = 5;
    pub const Kernel: u32 = 6;
    pub const Vector16: u32 = 7;
    pub const Float16Buffer: u32 = 8;
    pub const Float16: u32 = 9;
    pub const Float64: u32 = 10;
    pub const Int64: u32 = 11;
    pub const Int64Atomics: u32 = 12;
    pub const ImageBasic: u32 = 13;
    pub const ImageReadWrite: u32 = 14;
    pub const ImageMipmap: u32 = 15;
    pub const Pipes: u32 = 17;
    pub const Groups: u32 = 18;
    pub const DeviceEnqueue: u32 = 19;
    pub const LiteralSampler: u32 = 20;
    pub const AtomicStorage: u32 = 21;
    pub const Int16: u32 = 22;
    pub const TessellationPointSize: u32 = 23;
    pub const GeometryPointSize: u32 = 24;
    pub const ImageGatherExtended: u32 = 25;
    pub const StorageImageMultisample: u32 = 27;
    pub const UniformBufferArrayDynamicIndexing: u32 = 28;
    pub const SampledImageArrayDynamicIndexing: u32 = 29;
    pub const StorageBufferArrayDynamicIndexing: u32 = 30;
    pub const StorageImageArrayDynamicIndexing: u32 = 31;
    pub const ClipDistance: u32 = 32;
    pub const CullDistance: u32 = 33;
    pub const ImageCubeArray: u32 = 34;
    pub const SampleRateShading: u32 = 35;
    pub const ImageRect: u32 = 36;
    pub const SampledRect: u32 = 37;
    pub const GenericPointer: u32 = 38;
    pub const Int8: u32 = 39;
    pub const InputAttachment: u32 = 40;
    pub const SparseResidency: u32 = 41;
    pub const MinLod: u32 = 42;
    pub const Sampled1D: u32 = 43;
    pub const Image1D: u32 = 44;
    pub const SampledCubeArray: u32 = 45;
    pub const SampledBuffer: u32 = 46;
    pub const ImageBuffer: u32 = 47;
    pub const ImageMSArray: u32 = 48;
    pub const StorageImageExtendedFormats: u32 = 49;
    pub const ImageQuery: u32 = 50;
    pub const DerivativeControl: u32 = 51;
    pub const InterpolationFunction: u32 = 52;
    pub const TransformFeedback: u32 = 53;
    pub const GeometryStreams: u32 = 54;
    pub const StorageImageReadWithoutFormat: u32 = 55;
    pub const StorageImageWriteWithoutFormat: u32 = 56;
    pub const MultiViewport: u32 = 57;
    pub const SubgroupDispatch: u32 = 58;
    pub const NamedBarrier: u32 = 59;
    pub const PipeStorage: u32 = 60;
    pub const GroupNonUniform: u32 = 61;
    pub const GroupNonUniformVote: u32 = 62;
    pub const GroupNonUniformArithmetic: u32 = 63;
    pub const GroupNonUniformBallot: u32 = 64;
    pub const GroupNonUniformShuffle: u32 = 65;
    pub const GroupNonUniformShuffleRelative: u32 = 66;
    pub const GroupNonUniformClustered: u32 = 67;
    pub const GroupNonUniformQuad: u32 = 68;
    pub const ShaderLayer: u32 = 69;
    pub const ShaderViewportIndex: u32 = 70;
    pub const UniformDecoration: u32 = 71;
    pub const CoreBuiltinsARM: u32 = 4165;
    pub const TileImageColorReadAccessEXT: u32 = 4166;
    pub const TileImageDepthReadAccessEXT: u32 = 4167;
    pub const TileImageStencilReadAccessEXT: u32 = 4168;
    pub const TensorsARM: u32 = 4174;
    pub const StorageTensorArrayDynamicIndexingARM: u32 = 4175;
    pub const StorageTensorArrayNonUniformIndexingARM: u32 = 4176;
    pub const GraphARM: u32 = 4191;
    pub const CooperativeMatrixLayoutsARM: u32 = 4201;
    pub const Float8EXT: u32 = 4212;
    pub const Float8CooperativeMatrixEXT: u32 = 4213;
    pub const FragmentShadingRateKHR: u32 = 4422;
    pub const SubgroupBallotKHR: u32 = 4423;
    pub const DrawParameters: u32 = 4427;
    pub const WorkgroupMemoryExplicitLayoutKHR: u32 = 4428;
    pub const WorkgroupMemoryExplicitLayout8BitAccessKHR: u32 = 4429;
    pub const WorkgroupMemoryExplicitLayout16BitAccessKHR: u32 = 4430;
    pub const SubgroupVoteKHR: u32 = 4431;
    pub const StorageBuffer16BitAccess: u32 = 4433;
    pub const UniformAndStorageBuffer16BitAccess: u32 = 4434;
    pub const StoragePushConstant16: u32 = 4435;
    pub const StorageInputOutput16: u32 = 4436;
    pub const DeviceGroup: u32 = 4437;
    pub const MultiView: u32 = 4439;
    pub const VariablePointersStorageBuffer: u32 = 4441;
    pub const VariablePointers: u32 = 4442;
    pub const AtomicStorageOps: u32 = 4445;
    pub const SampleMaskPostDepthCoverage: u32 = 4447;
    pub const StorageBuffer8BitAccess: u32 = 4448;
    pub const UniformAndStorageBuffer8BitAccess: u32 = 4449;
    pub const StoragePushConstant8: u32 = 4450;
    pub const DenormPreserve: u32 = 4464;
    pub const DenormFlushToZero: u32 = 4465;
    pub const SignedZeroInfNanPreserve: u32 = 4466;
    pub const RoundingModeRTE: u32 = 4467;
    pub const RoundingModeRTZ: u32 = 4468;
    pub const RayQueryProvisionalKHR: u32 = 4471;
    pub const RayQueryKHR: u32 = 4472;
    pub const UntypedPointersKHR: u32 = 4473;
    pub const RayTraversalPrimitiveCullingKHR: u32 = 4478;
    pub const RayTracingKHR: u32 = 4479;
    pub const TextureSampleWeightedQCOM: u32 = 4484;
    pub const TextureBoxFilterQCOM: u32 = 4485;
    pub const TextureBlockMatchQCOM: u32 = 4486;
    pub const TileShadingQCOM: u32 = 4495;
    pub const CooperativeMatrixConversionQCOM: u32 = 4496;
    pub const TextureBlockMatch2QCOM: u32 = 4498;
    pub const Float16ImageAMD: u32 = 5008;
    pub const ImageGatherBiasLodAMD: u32 = 5009;
    pub const FragmentMaskAMD: u32 = 5010;
    pub const StencilExportEXT: u32 = 5013;
    pub const ImageReadWriteLodAMD: u32 = 5015;
    pub const Int64ImageEXT: u32 = 5016;
    pub const ShaderClockKHR: u32 = 5055;
    pub const ShaderEnqueueAMDX: u32 = 5067;
    pub const QuadControlKHR: u32 = 5087;
    pub const Int4TypeINTEL: u32 = 5112;
    pub const Int4CooperativeMatrixINTEL: u32 = 5114;
    pub const BFloat16TypeKHR: u32 = 5116;
    pub const BFloat16DotProductKHR: u32 = 5117;
    pub const BFloat16CooperativeMatrixKHR: u32 = 5118;
    pub const AbortKHR: u32 = 5120;
    pub const DescriptorHeapEXT: u32 = 5128;
    pub const ConstantDataKHR: u32 = 5146;
    pub const PoisonFreezeKHR: u32 = 5156;
    pub const SampleMaskOverrideCoverageNV: u32 = 5249;
    pub const GeometryShaderPassthroughNV: u32 = 5251;
    pub const ShaderViewportIndexLayerEXT: u32 = 5254;
    pub const ShaderViewportMaskNV: u32 = 5255;
    pub const ShaderStereoViewNV: u32 = 5259;
    pub const PerViewAttributesNV: u32 = 5260;
    pub const FragmentFullyCoveredEXT: u32 = 5265;
    pub const MeshShadingNV: u32 = 5266;
    pub const ImageFootprintNV: u32 = 5282;
    pub const MeshShadingEXT: u32 = 5283;
    pub const FragmentBarycentricKHR: u32 = 5284;
    pub const ComputeDerivativeGroupQuadsKHR: u32 = 5288;
    pub const FragmentDensityEXT: u32 = 5291;
    pub const GroupNonUniformPartitionedEXT: u32 = 5297;
    pub const ShaderNonUniform: u32 = 5301;
    pub const RuntimeDescriptorArray: u32 = 5302;
    pub const InputAttachmentArrayDynamicIndexing: u32 = 5303;
    pub const UniformTexelBufferArrayDynamicIndexing: u32 = 5304;
    pub const StorageTexelBufferArrayDynamicIndexing: u32 = 5305;
    pub const UniformBufferArrayNonUniformIndexing: u32 = 5306;
    pub const SampledImageArrayNonUniformIndexing: u32 = 5307;
    pub const StorageBufferArrayNonUniformIndexing: u32 = 5308;
    pub const StorageImageArrayNonUniformIndexing: u32 = 5309;
    pub const InputAttachmentArrayNonUniformIndexing: u32 = 5310;
    pub const UniformTexelBufferArrayNonUniformIndexing: u32 = 5311;
    pub const StorageTexelBufferArrayNonUniformIndexing: u32 = 5312;
    pub const RayTracingPositionFetchKHR: u32 = 5336;
    pub const RayTracingNV: u32 = 5340;
    pub const RayTracingMotionBlurNV: u32 = 5341;
    pub const VulkanMemoryModel: u32 = 5345;
    pub const VulkanMemoryModelDeviceScope: u32 = 5346;
    pub const PhysicalStorageBufferAddresses: u32 = 5347;
    pub const ComputeDerivativeGroupLinearKHR: u32 = 5350;
    pub const RayTracingProvisionalKHR: u32 = 5353;
    pub const CooperativeMatrixNV: u32 = 5357;
    pub const FragmentShaderSampleInterlockEXT: u32 = 5363;
    pub const FragmentShaderShadingRateInterlockEXT: u32 = 5372;
    pub const ShaderSMBuiltinsNV: u32 = 5373;
    pub const FragmentShaderPixelInterlockEXT: u32 = 5378;
    pub const DemoteToHelperInvocation: u32 = 5379;
    pub const DisplacementMicromapNV: u32 = 5380;
    pub const RayTracingOpacityMicromapEXT: u32 = 5381;
    pub const ShaderInvocationReorderNV: u32 = 5383;
    pub const ShaderInvocationReorderEXT: u32 = 5388;
    pub const BindlessTextureNV: u32 = 5390;
    pub const RayQueryPositionFetchKHR: u32 = 5391;
    pub const CooperativeVectorNV: u32 = 5394;
    pub const AtomicFloat16VectorNV: u32 = 5404;
    pub const RayTracingDisplacementMicromapNV: u32 = 5409;
    pub const RawAccessChainsNV: u32 = 5414;
    pub const RayTracingSpheresGeometryNV: u32 = 5418;
    pub const RayTracingLinearSweptSpheresGeometryNV: u32 = 5419;
    pub const PushConstantBanksNV: u32 = 5423;
    pub const LongVectorEXT: u32 = 5425;
    pub const Shader64BitIndexingEXT: u32 = 5426;
    pub const CooperativeMatrixReductionsNV: u32 = 5430;
    pub const CooperativeMatrixConversionsNV: u32 = 5431;
    pub const CooperativeMatrixPerElementOperationsNV: u32 = 5432;
    pub const CooperativeMatrixTensorAddressingNV: u32 = 5433;
    pub const CooperativeMatrixBlockLoadsNV: u32 = 5434;
    pub const CooperativeVectorTrainingNV: u32 = 5435;
    pub const RayTracingClusterAccelerationStructureNV: u32 = 5437;
    pub const TensorAddressingNV: u32 = 5439;
    pub const SubgroupShuffleINTEL: u32 = 5568;
    pub const SubgroupBufferBlockIOINTEL: u32 = 5569;
    pub const SubgroupImageBlockIOINTEL: u32 = 5570;
    pub const SubgroupImageMediaBlockIOINTEL: u32 = 5579;
    pub const RoundToInfinityINTEL: u32 = 5582;
    pub const FloatingPointModeINTEL: u32 = 5583;
    pub const IntegerFunctions2INTEL: u32 = 5584;
    pub const FunctionPointersINTEL: u32 = 5603;
    pub const IndirectReferencesINTEL: u32 = 5604;
    pub const AsmINTEL: u32 = 5606;
    pub const AtomicFloat32MinMaxEXT: u32 = 5612;
    pub const AtomicFloat64MinMaxEXT: u32 = 5613;
    pub const AtomicFloat16MinMaxEXT: u32 = 5616;
    pub const VectorComputeINTEL: u32 = 5617;
    pub const VectorAnyINTEL: u32 = 5619;
    pub const ExpectAssumeKHR: u32 = 5629;
    pub const SubgroupAvcMotionEstimationINTEL: u32 = 5696;
    pub const SubgroupAvcMotionEstimationIntraINTEL: u32 = 5697;
    pub const SubgroupAvcMotionEstimationChromaINTEL: u32 = 5698;
    pub const VariableLengthArrayINTEL: u32 = 5817;
    pub const FunctionFloatControlINTEL: u32 = 5821;
    pub const FPGAMemoryAttributesALTERA: u32 = 5824;
    pub const FPFastMathModeINTEL: u32 = 5837;
    pub const ArbitraryPrecisionIntegersALTERA: u32 = 5844;
    pub const ArbitraryPrecisionFloatingPointALTERA: u32 = 5845;
    pub const UnstructuredLoopControlsINTEL: u32 = 5886;
    pub const FPGALoopControlsALTERA: u32 = 5888;
    pub const KernelAttributesINTEL: u32 = 5892;
    pub const FPGAKernelAttributesINTEL: u32 = 5897;
    pub const FPGAMemoryAccessesALTERA: u32 = 5898;
    pub const FPGAClusterAttributesALTERA: u32 = 5904;
    pub const LoopFuseALTERA: u32 = 5906;
    pub const FPGADSPControlALTERA: u32 = 5908;
    pub const MemoryAccessAliasingINTEL: u32 = 5910;
    pub const FPGAInvocationPipeliningAttributesALTERA: u32 = 5916;
    pub const FPGABufferLocationALTERA: u32 = 5920;
    pub const ArbitraryPrecisionFixedPointALTERA: u32 = 5922;
    pub const USMStorageClassesALTERA: u32 = 5935;
    pub const RuntimeAlignedAttributeALTERA: u32 = 5939;
    pub const IOPipesALTERA: u32 = 5943;
    pub const BlockingPipesALTERA: u32 = 5945;
    pub const FPGARegALTERA: u32 = 5948;
    pub const DotProductInputAll: u32 = 6016;
    pub const DotProductInput4x8Bit: u32 = 6017;
    pub const DotProductInput4x8BitPacked: u32 = 6018;
    pub const DotProduct: u32 = 6019;
    pub const RayCullMaskKHR: u32 = 6020;
    pub const CooperativeMatrixKHR: u32 = 6022;
    pub const ReplicatedCompositesEXT: u32 = 6024;
    pub const BitInstructions: u32 = 6025;
    pub const GroupNonUniformRotateKHR: u32 = 6026;
    pub const FloatControls2: u32 = 6029;
    pub const FMAKHR: u32 = 6030;
    pub const AtomicFloat32AddEXT: u32 = 6033;
    pub const AtomicFloat64AddEXT: u32 = 6034;
    pub const LongCompositesINTEL: u32 = 6089;
    pub const OptNoneEXT: u32 = 6094;
    pub const AtomicFloat16AddEXT: u32 = 6095;
    pub const DebugInfoModuleINTEL: u32 = 6114;
    pub const BFloat16ConversionINTEL: u32 = 6115;
    pub const SplitBarrierINTEL: u32 = 6141;
    pub const ArithmeticFenceEXT: u32 = 6144;
    pub const FPGAClusterAttributesV2ALTERA: u32 = 6150;
    pub const FPGAKernelAttributesv2INTEL: u32 = 6161;
    pub const TaskSequenceALTERA: u32 = 6162;
    pub const FPMaxErrorINTEL: u32 = 6169;
    pub const FPGALatencyControlALTERA: u32 = 6171;
    pub const FPGAArgumentInterfacesALTERA: u32 = 6174;
    pub const GlobalVariableHostAccessINTEL: u32 = 6187;
    pub const GlobalVariableFPGADecorationsALTERA: u32 = 6189;
    pub const SubgroupBufferPrefetchINTEL: u32 = 6220;
    pub const Subgroup2DBlockIOINTEL: u32 = 6228;
    pub const Subgroup2DBlockTransformINTEL: u32 = 6229;
    pub const Subgroup2DBlockTransposeINTEL: u32 = 6230;
    pub const SubgroupMatrixMultiplyAccumulateINTEL: u32 = 6236;
    pub const TernaryBitwiseFunctionINTEL: u32 = 6241;
    pub const UntypedVariableLengthArrayINTEL: u32 = 6243;
    pub const SpecConditionalINTEL: u32 = 6245;
    pub const FunctionVariantsINTEL: u32 = 6246;
    pub const GroupUniformArithmeticKHR: u32 = 6400;
    pub const TensorFloat32RoundingINTEL: u32 = 6425;
    pub const MaskedGatherScatterINTEL: u32 = 6427;
    pub const CacheControlsINTEL: u32 = 6441;
    pub const RegisterLimitsINTEL: u32 = 6460;
    pub const BindlessImagesINTEL: u32 = 6528;
    pub const DotProductFloat16AccFloat32VALVE: u32 = 6912;
    pub const DotProductFloat16AccFloat16VALVE: u32 = 6913;
    pub const DotProductBFloat16AccVALVE: u32 = 6914;
    pub const DotProductFloat8AccFloat32VALVE: u32 = 6915;
}

pub mod ray_query_intersection {
    pub const RayQueryCandidateIntersectionKHR: u32 = 0;
    pub const RayQueryCommittedIntersectionKHR: u32 = 1;
}

pub mod ray_query_committed_intersection_type {
    pub const RayQueryCommittedIntersectionNoneKHR: u32 = 0;
    pub const RayQueryCommittedIntersectionTriangleKHR: u32 = 1;
    pub const RayQueryCommittedIntersectionGeneratedKHR: u32 = 2;
}

pub mod ray_query_candidate_intersection_type {
    pub const RayQueryCandidateIntersectionTriangleKHR: u32 = 0;
    pub const RayQueryCandidateIntersectionAABBKHR: u32 = 1;
}

pub mod packed_vector_format {
    pub const PackedVectorFormat4x8Bit: u32 = 0;
}

pub mod cooperative_matrix_operands {
    pub const NoneKHR: u32 = 0;
    pub const MatrixASignedComponentsKHR: u32 = 1;
    pub const MatrixBSignedComponentsKHR: u32 = 2;
    pub const MatrixCSignedComponentsKHR: u32 = 4;
    pub const MatrixResultSignedComponentsKHR: u32 = 8;
    pub const SaturatingAccumulationKHR: u32 = 16;
}

pub mod cooperative_matrix_layout {
    pub const RowMajorKHR: u32 = 0;
    pub const ColumnMajorKHR: u32 = 1;
    pub const RowBlockedInterleavedARM: u32 = 4202;
    pub const ColumnBlockedInterleavedARM: u32 = 4203;
}

pub mod cooperative_matrix_use {
    pub const MatrixAKHR: u32 = 0;
    pub const MatrixBKHR: u32 = 1;
    pub const MatrixAccumulatorKHR: u32 = 2;
}

pub mod cooperative_matrix_reduce {
    pub const Row: u32 = 1;
    pub const Column: u32 = 2;
    pub const Dim2x2: u32 = 4;
}

pub mod tensor_clamp_mode {
    pub const Undefined: u32 = 0;
    pub const Constant: u32 = 1;
    pub const ClampToEdge: u32 = 2;
    pub const Repeat: u32 = 3;
    pub const RepeatMirrored: u32 = 4;
}

pub mod tensor_addressing_operands {
    pub const None: u32 = 0;
    pub const TensorView: u32 = 1;
    pub const DecodeFunc: u32 = 2;
}

pub mod initialization_mode_qualifier {
    pub const InitOnDeviceReprogramALTERA: u32 = 0;
    pub const InitOnDeviceResetALTERA: u32 = 1;
}

pub mod load_cache_control {
    pub const UncachedINTEL: u32 = 0;
    pub const CachedINTEL: u32 = 1;
    pub const StreamingINTEL: u32 = 2;
    pub const InvalidateAfterReadINTEL: u32 = 3;
    pub const ConstCachedINTEL: u32 = 4;
}

pub mod store_cache_control {
    pub const UncachedINTEL: u32 = 0;
    pub const WriteThroughINTEL: u32 = 1;
    pub const WriteBackINTEL: u32 = 2;
    pub const StreamingINTEL: u32 = 3;
}

pub mod named_maximum_number_of_registers {
    pub const AutoINTEL: u32 = 0;
}

pub mod matrix_multiply_accumulate_operands {
    pub const None: u32 = 0;
    pub const MatrixASignedComponentsINTEL: u32 = 1;
    pub const MatrixBSignedComponentsINTEL: u32 = 2;
    pub const MatrixCBFloat16INTEL: u32 = 4;
    pub const MatrixResultBFloat16INTEL: u32 = 8;
    pub const MatrixAPackedInt8INTEL: u32 = 16;
    pub const MatrixBPackedInt8INTEL: u32 = 32;
    pub const MatrixAPackedInt4INTEL: u32 = 64;
    pub const MatrixBPackedInt4INTEL: u32 = 128;
    pub const MatrixATF32INTEL: u32 = 256;
    pub const MatrixBTF32INTEL: u32 = 512;
    pub const MatrixAPackedFloat16INTEL: u32 = 1024;
    pub const MatrixBPackedFloat16INTEL: u32 = 2048;
    pub const MatrixAPackedBFloat16INTEL: u32 = 4096;
    pub const MatrixBPackedBFloat16INTEL: u32 = 8192;
}

pub mod fp_encoding {
    pub const BFloat16KHR: u32 = 0;
    pub const Float8E4M3EXT: u32 = 4214;
    pub const Float8E5M2EXT: u32 = 4215;
}

pub mod cooperative_vector_matrix_layout {
    pub const RowMajorNV: u32 = 0;
    pub const ColumnMajorNV: u32 = 1;
    pub const InferencingOptimalNV: u32 = 2;
    pub const TrainingOptimalNV: u32 = 3;
}

pub mod component_type {
    pub const Float16NV: u32 = 0;
    pub const Float32NV: u32 = 1;
    pub const Float64NV: u32 = 2;
    pub const SignedInt8NV: u32 = 3;
    pub const SignedInt16NV: u32 = 4;
    pub const SignedInt32NV: u32 = 5;
    pub const SignedInt64NV: u32 = 6;
    pub const UnsignedInt8NV: u32 = 7;
    pub const UnsignedInt16NV: u32 = 8;
    pub const UnsignedInt32NV: u32 = 9;
    pub const UnsignedInt64NV: u32 = 10;
    pub const SignedInt8PackedNV: u32 = 1000491000;
    pub const UnsignedInt8PackedNV: u32 = 1000491001;
    pub const FloatE4M3NV: u32 = 1000491002;
    pub const FloatE5M2NV: u32 = 1000491003;
}

pub mod tensor_operands {
    pub const NoneARM: u32 = 0;
    pub const NontemporalARM: u32 = 1;
    pub const OutOfBoundsValueARM: u32 = 2;
    pub const MakeElementAvailableARM: u32 = 4;
    pub const MakeElementVisibleARM: u32 = 8;
    pub const NonPrivateElementARM: u32 = 16;
}

pub mod glsl {
    pub const Round: u32 = 1;
    pub const RoundEven: u32 = 2;
    pub const Trunc: u32 = 3;
    pub const FAbs: u32 = 4;
    pub const SAbs: u32 = 5;
    pub const FSign: u32 = 6;
    pub const SSign: u32 = 7;
    pub const Floor: u32 = 8;
    pub const Ceil: u32 = 9;
    pub const Fract: u32 = 10;
    pub const Radians: u32 = 11;
    pub const Degrees: u32 = 12;
    pub const Sin: u32 = 13;
    pub const Cos: u32 = 14;
    pub const Tan: u32 = 15;
    pub const Asin: u32 = 16;
    pub const Acos: u32 = 17;
    pub const Atan: u32 = 18;
    pub const Sinh: u32 = 19;
    pub const Cosh: u32 = 20;
    pub const Tanh: u32 = 21;
    pub const Asinh: u32 = 22;
    pub const Acosh: u32 = 23;
    pub const Atanh: u32 = 24;
    pub const Atan2: u32 = 25;
    pub const Pow: u32 = 26;
    pub const Exp: u32 = 27;
    pub const Log: u32 = 28;
    pub const Exp2: u32 = 29;
    pub const Log2: u32 = 30;
    pub const Sqrt: u32 = 31;
    pub const InverseSqrt: u32 = 32;
    pub const Determinant: u32 = 33;
    pub const MatrixInverse: u32 = 34;
    pub const Modf: u32 = 35;
    pub const ModfStruct: u32 = 36;
    pub const FMin: u32 = 37;
    pub const UMin: u32 = 38;
    pub const SMin: u32 = 39;
    pub const FMax: u32 = 40;
    pub const UMax: u32 = 41;
    pub const SMax: u32 = 42;
    pub const FClamp: u32 = 43;
    pub const UClamp: u32 = 44;
    pub const SClamp: u32 = 45;
    pub const FMix: u32 = 46;
    pub const IMix: u32 = 47;
    pub const Step: u32 = 48;
    pub const SmoothStep: u32 = 49;
    pub const Fma: u32 = 50;
    pub const Frexp: u32 = 51;
    pub const FrexpStruct: u32 = 52;
    pub const Ldexp: u32 = 53;
    pub const PackSnorm4x8: u32 = 54;
    pub const PackUnorm4x8: u32 = 55;
    pub const PackSnorm2x16: u32 = 56;
    pub const PackUnorm2x16: u32 = 57;
    pub const PackHalf2x16: u32 = 58;
    pub const PackDouble2x32: u32 = 59;
    pub const UnpackSnorm2x16: u32 = 60;
    pub const UnpackUnorm2x16: u32 = 61;
    pub const UnpackHalf2x16: u32 = 62;
    pub const UnpackSnorm4x8: u32 = 63;
    pub const UnpackUnorm4x8: u32 = 64;
    pub const UnpackDouble2x32: u32 = 65;
    pub const Length: u32 = 66;
    pub const Distance: u32 = 67;
    pub const Cross: u32 = 68;
    pub const Normalize: u32 = 69;
    pub const FaceForward: u32 = 70;
    pub const Reflect: u32 = 71;
    pub const Refract: u32 = 72;
    pub const FindILsb: u32 = 73;
    pub const FindSMsb: u32 = 74;
    pub const FindUMsb: u32 = 75;
    pub const InterpolateAtCentroid: u32 = 76;
    pub const InterpolateAtSample: u32 = 77;
    pub const InterpolateAtOffset: u32 = 78;
    pub const NMin: u32 = 79;
    pub const NMax: u32 = 80;
    pub const NClamp: u32 = 81;
}

pub mod opencl {
    pub const acos: u32 = 0;
    pub const acosh: u32 = 1;
    pub const acospi: u32 = 2;
    pub const asin: u32 = 3;
    pub const asinh: u32 = 4;
    pub const asinpi: u32 = 5;
    pub const atan: u32 = 6;
    pub const atan2: u32 = 7;
    pub const atanh: u32 = 8;
    pub const atanpi: u32 = 9;
    pub const atan2pi: u32 = 10;
    pub const cbrt: u32 = 11;
    pub const ceil: u32 = 12;
    pub const copysign: u32 = 13;
    pub const cos: u32 = 14;
    pub const cosh: u32 = 15;
    pub const cospi: u32 = 16;
    pub const erfc: u32 = 17;
    pub const erf: u32 = 18;
    pub const exp: u32 = 19;
    pub const exp2: u32 = 20;
    pub const exp10: u32 = 21;
    pub const expm1: u32 = 22;
    pub const fabs: u32 = 23;
    pub const fdim: u32 = 24;
    pub const floor: u32 = 25;
    pub const fma: u32 = 26;
    pub const fmax: u32 = 27;
    pub const fmin: u32 = 28;
    pub const fmod: u32 = 29;
    pub const fract: u32 = 30;
    pub const frexp: u32 = 31;
    pub const hypot: u32 = 32;
    pub const ilogb: u32 = 33;
    pub const ldexp: u32 = 34;
    pub const lgamma: u32 = 35;
    pub const lgamma_r: u32 = 36;
    pub const log: u32 = 37;
    pub const log2: u32 = 38;
    pub const log10: u32 = 39;
    pub const log1p: u32 = 40;
    pub const logb: u32 = 41;
    pub const mad: u32 = 42;
    pub const maxmag: u32 = 43;
    pub const minmag: u32 = 44;
    pub const modf: u32 = 45;
    pub const nan: u32 = 46;
    pub const nextafter: u32 = 47;
    pub const pow: u32 = 48;
    pub const pown: u32 = 49;
    pub const powr: u32 = 50;
    pub const remainder: u32 = 51;
    pub const remquo: u32 = 52;
    pub const rint: u32 = 53;
    pub const rootn: u32 = 54;
    pub const round: u32 = 55;
    pub const rsqrt: u32 = 56;
    pub const sin: u32 = 57;
    pub const sincos: u32 = 58;
    pub const sinh: u32 = 59;
    pub const sinpi: u32 = 60;
    pub const sqrt: u32 = 61;
    pub const tan: u32 = 62;
    pub const tanh: u32 = 63;
    pub const tanpi: u32 = 64;
    pub const tgamma: u32 = 65;
    pub const trunc: u32 = 66;
    pub const half_cos: u32 = 67;
    pub const half_divide: u32 = 68;
    pub const half_exp: u32 = 69;
    pub const half_exp2: u32 = 70;
    pub const half_exp10: u32 = 71;
    pub const half_log: u32 = 72;
    pub const half_log2: u32 = 73;
    pub const half_log10: u32 = 74;
    pub const half_powr: u32 = 75;
    pub const half_recip: u32 = 76;
    pub const half_rsqrt: u32 = 77;
    pub const half_sin: u32 = 78;
    pub const half_sqrt: u32 = 79;
    pub const half_tan: u32 = 80;
    pub const native_cos: u32 = 81;
    pub const native_divide: u32 = 82;
    pub const native_exp: u32 = 83;
    pub const native_exp2: u32 = 84;
    pub const native_exp10: u32 = 85;
    pub const native_log: u32 = 86;
    pub const native_log2: u32 = 87;
    pub const native_log10: u32 = 88;
    pub const native_powr: u32 = 89;
    pub const native_recip: u32 = 90;
    pub const native_rsqrt: u32 = 91;
    pub const native_sin: u32 = 92;
    pub const native_sqrt: u32 = 93;
    pub const native_tan: u32 = 94;
    pub const fclamp: u32 = 95;
    pub const degrees: u32 = 96;
    pub const fmax_common: u32 = 97;
    pub const fmin_common: u32 = 98;
    pub const mix: u32 = 99;
    pub const radians: u32 = 100;
    pub const step: u32 = 101;
    pub const smoothstep: u32 = 102;
    pub const sign: u32 = 103;
    pub const cross: u32 = 104;
    pub const distance: u32 = 105;
    pub const length: u32 = 106;
    pub const normalize: u32 = 107;
    pub const fast_distance: u32 = 108;
    pub const fast_length: u32 = 109;
    pub const fast_normalize: u32 = 110;
    pub const s_abs: u32 = 141;
    pub const s_abs_diff: u32 = 142;
    pub const s_add_sat: u32 = 143;
    pub const u_add_sat: u32 = 144;
    pub const s_hadd: u32 = 145;
    pub const u_hadd: u32 = 146;
    pub const s_rhadd: u32 = 147;
    pub const u_rhadd: u32 = 148;
    pub const s_clamp: u32 = 149;
    pub const u_clamp: u32 = 150;
    pub const clz: u32 = 151;
    pub const ctz: u32 = 152;
    pub const s_mad_hi: u32 = 153;
    pub const u_mad_sat: u32 = 154;
    pub const s_mad_sat: u32 = 155;
    pub const s_max: u32 = 156;
    pub const u_max: u32 = 157;
    pub const s_min: u32 = 158;
    pub const u_min: u32 = 159;
    pub const s_mul_hi: u32 = 160;
    pub const rotate: u32 = 161;
    pub const s_sub_sat: u32 = 162;
    pub const u_sub_sat: u32 = 163;
    pub const u_upsample: u32 = 164;
    pub const s_upsample: u32 = 165;
    pub const popcount: u32 = 166;
    pub const s_mad24: u32 = 167;
    pub const u_mad24: u32 = 168;
    pub const s_mul24: u32 = 169;
    pub const u_mul24: u32 = 170;
    pub const vloadn: u32 = 171;
    pub const vstoren: u32 = 172;
    pub const vload_half: u32 = 173;
    pub const vload_halfn: u32 = 174;
    pub const vstore_half: u32 = 175;
    pub const vstore_half_r: u32 = 176;
    pub const vstore_halfn: u32 = 177;
    pub const vstore_halfn_r: u32 = 178;
    pub const vloada_halfn: u32 = 179;
    pub const vstorea_halfn: u32 = 180;
    pub const vstorea_halfn_r: u32 = 181;
    pub const shuffle: u32 = 182;
    pub const shuffle2: u32 = 183;
    pub const printf: u32 = 184;
    pub const prefetch: u32 = 185;
    pub const bitselect: u32 = 186;
    pub const select: u32 = 187;
    pub const u_abs: u32 = 201;
    pub const u_abs_diff: u32 = 202;
    pub const u_mul_hi: u32 = 203;
    pub const u_mad_hi: u32 = 204;
}

pub mod debug_info {
    pub const DebugInfoNone: u32 = 0;
    pub const DebugCompilationUnit: u32 = 1;
    pub const DebugTypeBasic: u32 = 2;
    pub const DebugTypePointer: u32 = 3;
    pub const DebugTypeQualifier: u32 = 4;
    pub const DebugTypeArray: u32 = 5;
    pub const DebugTypeVector: u32 = 6;
    pub const DebugTypedef: u32 = 7;
    pub const DebugTypeFunction: u32 = 8;
    pub const DebugTypeEnum: u32 = 9;
    pub const DebugTypeComposite: u32 = 10;
    pub const DebugTypeMember: u32 = 11;
    pub const DebugTypeInheritance: u32 = 12;
    pub const DebugTypePtrToMember: u32 = 13;
    pub const DebugTypeTemplate: u32 = 14;
    pub const DebugTypeTemplateParameter: u32 = 15;
    pub const DebugTypeTemplateTemplateParameter: u32 = 16;
    pub const DebugTypeTemplateParameterPack: u32 = 17;
    pub const DebugGlobalVariable: u32 = 18;
    pub const DebugFunctionDeclaration: u32 = 19;
    pub const DebugFunction: u32 = 20;
    pub const DebugLexicalBlock: u32 = 21;
    pub const DebugLexicalBlockDiscriminator: u32 = 22;
    pub const DebugScope: u32 = 23;
    pub const DebugNoScope: u32 = 24;
    pub const DebugInlinedAt: u32 = 25;
    pub const DebugLocalVariable: u32 = 26;
    pub const DebugInlinedVariable: u32 = 27;
    pub const DebugDeclare: u32 = 28;
    pub const DebugValue: u32 = 29;
    pub const DebugOperation: u32 = 30;
    pub const DebugExpression: u32 = 31;
    pub const DebugMacroDef: u32 = 32;
    pub const DebugMacroUndef: u32 = 33;
    pub const DebugImportedEntity: u32 = 34;
    pub const DebugSource: u32 = 35;
    pub const DebugFunctionDefinition: u32 = 101;
    pub const DebugSourceContinued: u32 = 102;
    pub const DebugLine: u32 = 103;
    pub const DebugNoLine: u32 = 104;
    pub const DebugBuildIdentifier: u32 = 105;
    pub const DebugStoragePath: u32 = 106;
    pub const DebugEntryPoint: u32 = 107;
    pub const DebugTypeMatrix: u32 = 108;
}

/// A kind of operand.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Kind {
    ImageOperands,
    FPFastMathMode,
    SelectionControl,
    LoopControl,
    FunctionControl,
    MemorySemantics,
    MemoryAccess,
    KernelProfilingInfo,
    RayFlags,
    FragmentShadingRate,
    RawAccessChainOperands,
    SourceLanguage,
    ExecutionModel,
    AddressingModel,
    MemoryModel,
    ExecutionMode,
    StorageClass,
    Dim,
    SamplerAddressingMode,
    SamplerFilterMode,
    ImageFormat,
    ImageChannelOrder,
    ImageChannelDataType,
    FPRoundingMode,
    FPDenormMode,
    QuantizationModes,
    FPOperationMode,
    OverflowModes,
    LinkageType,
    AccessQualifier,
    HostAccessQualifier,
    FunctionParameterAttribute,
    Decoration,
    BuiltIn,
    Scope,
    GroupOperation,
    KernelEnqueueFlags,
    Capability,
    RayQueryIntersection,
    RayQueryCommittedIntersectionType,
    RayQueryCandidateIntersectionType,
    PackedVectorFormat,
    CooperativeMatrixOperands,
    CooperativeMatrixLayout,
    CooperativeMatrixUse,
    CooperativeMatrixReduce,
    TensorClampMode,
    TensorAddressingOperands,
    InitializationModeQualifier,
    LoadCacheControl,
    StoreCacheControl,
    NamedMaximumNumberOfRegisters,
    MatrixMultiplyAccumulateOperands,
    FPEncoding,
    CooperativeVectorMatrixLayout,
    ComponentType,
    IdResultType,
    IdResult,
    IdMemorySemantics,
    IdScope,
    IdRef,
    LiteralInteger,
    LiteralString,
    LiteralFloat,
    LiteralContextDependentNumber,
    LiteralExtInstInteger,
    LiteralSpecConstantOpInteger,
    PairLiteralIntegerIdRef,
    PairIdRefLiteralInteger,
    PairIdRefIdRef,
    TensorOperands,
}
