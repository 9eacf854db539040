float4 main(float3 normal : NORMAL, float fog : FOG, float2 uv : TEXCOORD0) : SV_Target
{
    return float4(frac(uv), normalize(normal).z, 1) * fog;
}
