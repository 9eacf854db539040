cbuffer Camera : register(b0) { float4x4 viewProjection; };
cbuffer Wind : register(b1) { float4 gust; };

struct ToPixel {
    float4 clip : SV_Position;
    float4 sway : COLOR0;
    float2 uv : TEXCOORD0;
    float3 normal : NORMAL;
    float fog : FOG;
};

ToPixel main(float3 position : POSITION, float3 normal : NORMAL, float2 uv : TEXCOORD0, float4 weights : COLOR0)
{
    ToPixel result;
    result.clip = mul(viewProjection, float4(position, 1));
    result.sway = gust * weights;
    result.uv = uv;
    result.normal = normal;
    result.fog = exp(-result.clip.w);
    return result;
}
