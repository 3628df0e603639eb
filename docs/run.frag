#version 450
// A ball on a chequered floor. Derivatives smooth the squares and the ball's outline.
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 colour;

const vec3 LIGHT = normalize(vec3(-0.6, 0.7, -0.4)), BALL = vec3(0, 0, 4);

vec3 world(vec3 from, vec3 ray) {
    float t = (from.y + 1) / max(-ray.y, 1e-4);
    vec3 at = from + t * ray;
    vec2 width = fwidth(at.xz) + 1e-4;
    vec2 wave = (abs(fract((at.xz - width / 2) / 2) - 0.5) - abs(fract((at.xz + width / 2) / 2) - 0.5)) * 2 / width;
    float lit = smoothstep(0.8, 1.2, length(cross(BALL - at, LIGHT)));
    vec3 ground = vec3(0.5 - 0.35 * wave.x * wave.y) * (0.35 + 0.65 * lit);
    vec3 sky = mix(vec3(0.85, 0.8, 0.75), vec3(0.15, 0.3, 0.7), sqrt(max(ray.y, 0)));
    return mix(sky, ground, exp(-0.04 * t));
}

void main() {
    vec3 ray = normalize(vec3((uv - 0.5) * vec2(2, -1), 1.4));
    float along = dot(ray, BALL), miss = length(BALL - along * ray);
    vec3 hit = ray * (along - sqrt(max(1 - miss * miss, 0))), normal = normalize(hit - BALL);
    vec3 bounced = reflect(ray, normal);
    vec3 ball = world(hit, bounced) * vec3(1, 0.55, 0.25) + pow(max(dot(bounced, LIGHT), 0), 60);
    float inside = clamp((1 - miss) / max(fwidth(miss), 1e-6), 0, 1);
    colour = vec4(sqrt(mix(world(vec3(0), ray), ball, inside)), 1);
}
